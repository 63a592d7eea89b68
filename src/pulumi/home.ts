import { homedir, userInfo } from "node:os";

/** What `~` is to Pulumi: the account's home, whatever `$HOME` says. The two differ in many CI containers. */
export function accountHome(): string {
  try {
    return userInfo().homedir || homedir();
  } catch {
    return homedir();
  }
}
