// What bundle.mjs makes one file of. Each import runs only when it is asked for.

export const command = (): Promise<unknown> => import("./program");
export const thread = (): Promise<unknown> => import("../fleet/threads/worker");
