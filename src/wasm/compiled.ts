/** A resource type in the core's layout, and its attributes' names by id. */
export interface CompiledType {
  readonly bytes: Uint8Array;
  readonly names: readonly string[];
}
