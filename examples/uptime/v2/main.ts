#!/usr/bin/env node
import { serve } from "destale/provider";
import { provider } from "./provider";

void serve(provider);
