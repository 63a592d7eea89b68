// A client of the uptime service, and the provider's config from which it is made.

import { attr, fromEnv, type PlannedOf } from "destale/provider";

export const config = {
  url: attr.string({ required: true, bridgeDefault: fromEnv("UPTIME_URL") }),
  apiKey: attr.string({ required: true, sensitive: true, bridgeDefault: fromEnv("UPTIME_API_KEY") }),
};

export interface ApiMonitor {
  id: string;
  name: string;
  host: string;
  /** One port, or a range such as "8000-8010". */
  port: string;
  protocol: "tcp" | "http" | "https";
  regions: string[];
  labels: Record<string, string>;
  alerts: { channel: string; afterFailures: number; id: string }[];
}

export class Api {
  constructor(private readonly settings: PlannedOf<typeof config>) {}

  /** Only this answer has the key. */
  async create(monitor: object, signal: AbortSignal): Promise<ApiMonitor & { key: string }> {
    return found(await this.request("POST", "", signal, monitor));
  }

  /** By ID or by name. */
  find(key: string, signal: AbortSignal): Promise<ApiMonitor | null> {
    return this.request("GET", key, signal);
  }

  async update(id: string, monitor: object, signal: AbortSignal): Promise<ApiMonitor> {
    return found(await this.request("PUT", id, signal, monitor));
  }

  async delete(id: string, signal: AbortSignal): Promise<void> {
    await this.request("DELETE", id, signal);
  }

  private async request<T>(
    method: string,
    key: string,
    signal: AbortSignal,
    body?: object,
  ): Promise<T | null> {
    const response = await fetch(`${this.settings.url}/monitors/${encodeURIComponent(key)}`, {
      method,
      signal,
      headers: { authorization: `Bearer ${this.settings.apiKey}` },
      body: body && JSON.stringify(body),
    });
    if (response.status === 404) return null;
    if (!response.ok) throw new Error(`${method} answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as T;
  }
}

export function found<T>(monitor: T | null): T {
  if (monitor === null) throw new Error("there is no such monitor");
  return monitor;
}
