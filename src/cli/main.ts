#!/usr/bin/env node
import { loadBundle } from "./bundle";

void loadBundle().entries.command();
