import { loadBundle } from "./bundle";

void loadBundle().entries.thread();
