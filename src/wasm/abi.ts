// The numbers that the core and its host agree on. Both compilers read this file, so it holds
// only constants. Every field is a little-endian 32-bit word. See docs/architecture.md.

export const MAX_DOCUMENT_BYTES = 1073741824;
export const MAX_DEPTH = 512;
export const MAX_SECRET_DEPTH = 16;
/** The zeroed room after each block of shapes, which the core fills. A power of two. */
export const SIEVE_BYTES = 256;
export const UNKNOWN_SCHEMA_VERSION = 2147483647;

export const enum CoreStatus {
  Ok,
  OutOfMemory,
  Truncated,
  ExpectedValue,
  ExpectedKey,
  ExpectedColon,
  ExpectedComma,
  TrailingData,
  BadNumber,
  BadEscape,
  ControlCharacter,
  BadUtf8,
  TooDeep,
  DuplicateKey,
  BadPlaintext,
}

/** Valid JSON in the wrong shape. It counts only once the host knows the document for a state. */
export const enum Flaw {
  Ok,
  ExpectedObject,
  ExpectedArray,
  ExpectedString,
  UnnamedResource,
  SecondDeployment,
  RepeatedName,
}

/** The words at `header()`. A table takes three: its address, its length and its capacity. */
export const enum Header {
  ErrorAt = 0,
  Unknown = 1,
  Marks = 2,
  VersionAt = 3,
  FeaturesAt = 4,
  SecretsProvidersAt = 5,
  PendingAt = 6,
  Flaw = 7,
  FlawAt = 8,
  Findings = 9,
  Steps = 12,
  Edits = 15,
  /** The cohorts of this state that the core had not met. */
  NewCohorts = 18,
  Resources = 21,
  /** One word each: the address of a ciphertext that the walk needed opened, or 0 if there is none. */
  Sealed = 24,
  Changes = 27,
  Codes = 30,
  Hazards = 33,
  /** As Sealed, for the ciphertexts that only hazards needed opened. */
  SealedForHazards = 36,
  Words = 40,
}

/** Top-level members that tell what kind of document this is. */
export const enum Mark {
  Wrapper = 1,
  Latest = 2,
  StackName = 4,
  Terraform = 8,
}

export const enum Policy {
  ReportAll = 1,
  AdoptChanged = 2,
  AllowReplace = 4,
  Hazards = 8,
}

/** The first five strip. */
export const enum Reason {
  NotInSchema,
  Removed,
  Deprecated,
  /** Not an entry, but a whole `__defaults` inside a map that refuses it. */
  ListInMap,
  DefaultRemoved,
  Changed,
  Generated,
  BridgeDefault,
  Live,
  Unknown,
}

export const enum FindingFlag {
  Stripped = 1,
  InSet = 2,
  ReplaceRisk = 4,
  ReplaceUnknown = 8,
  ReplacesRegardless = 16,
  Ignored = 32,
  MergesElements = 64,
  DefaultVaried = 128,
  NeedsAllowReplace = 256,
  /** With ReplaceRisk: the provider plans the same value without it. */
  ChangesNothing = 512,
}

export const enum FindingField {
  Resource,
  FirstStep,
  StepCount,
  Entry,
  Reason,
  Flags,
  Words,
}

/** What to look for in one resource. */
export const enum HazardCheck {
  TypeRemoved = 1,
  Inputs = 2,
  Settings = 4, // With Inputs: they are a provider's settings, whose values are stored as JSON text.
  Outputs = 8,
  SchemaVersion = 16,
  Defaults = 32, // Lost and new defaults that replace the resource, and those left under `ignoreChanges`.
  /** Not a check: the target's resource is on the Plugin Framework, which tells null from zero and stores no defaults. */
  Framework = 64,
}

/** What kept the core from judging a resource in full. */
export const enum Doubt {
  Sealed = 1,
  UnknownValue = 2,
  ReplaceUnknown = 4,
  SchemaVersionUnknown = 8,
  UnknownEntry = 16, // The schema cannot tell whether an entry of `__defaults` is stale.
  /** Pulumi's integrity check refuses it: see assembly/state/references.ts. */
  BrokenReference = 32,
}

export const enum HazardCode {
  TypeRemoved,
  InputRemoved,
  WrongType,
  TooManyItems,
  LostDefault,
  NewDefault,
  IgnoredDefault,
  NewerState,
  /** A repair reshaped this input in the state, and no deployment has followed. The path is one key: the mark. */
  Reshaped,
  ValueRefused,
  InputRequired,
  /** The resource holds a former default that the program leaves out, and the upgrade guide has advice about it. */
  LostBehaviour,
  EmptyOutput, // An output is `""` where the Plugin Framework will plan null, and a change of it replaces.
  SetMerged, // Two elements of a set are equal in the inputs, and not in the outputs.
}

export const enum HazardFlag {
  InInputs = 1,
  Ignored = 2, // `ignoreChanges` covers it.
  Doubtful = 4, // A lost default that may or may not replace the resource.
  /** These two say how the outputs stand to the value that the program will have to give. */
  OutputLacks = 8,
  OutputDiffers = 16,
  /** For WrongType: a list of at most one element, or a string that spells the number or boolean that is expected. */
  Convertible = 32,
  Misspelt = 64, // For ValueRefused: an allowed value differs only in case.
  /** These two say that the resource's inputs have no `__defaults`, and that they have one with entries. */
  NoList = 128,
  HasEntries = 256,
  HasRawState = 512, // With OutputLacks: the bridge can rebuild Terraform's own state from the outputs.
}

/** For a hazard that a state upgrader may mend, the flags hold the stored schema version from this bit up. */
export const HAZARD_VERSION_SHIFT = 16;

export const enum HazardField {
  Resource,
  FirstStep,
  StepCount,
  Code,
  Flags,
  /**
   * For WrongType, two ValueTypes, and for InputRemoved the second. For TooManyItems, the target's limit. With
   * Misspelt, the place of the allowed value, from 1, or 0 if the value is secret.
   */
  Expected,
  Found,
  Words,
}

export const enum StepField {
  Length, // The key's length in bytes, or the index in an array.
  Key, // The key's address, or 0 for an index.
  Attribute, // The attribute's id, or 0 for a key that the schema lacks.
  Words,
}

/** Replace the bytes from Start to End by the last Width bytes of Value, big-endian. */
export const enum EditField {
  Start,
  End,
  Width,
  Value,
  Words,
}

/** One entry of a detailed diff. */
export const enum ChangeField {
  FirstStep,
  StepCount,
  Kind, // A ChangeKind.
  Replaces, // 1 when the change needs a new resource.
  Words,
}

export const enum ChangeKind {
  Add,
  Delete,
  Update,
}

/** The set hash of one element. */
export const enum CodeField {
  Known, // 0 when the code cannot be told.
  Code,
  Words,
}

/** The fields that the host reads. The record goes on with some that are the core's own. */
export const enum ResourceField {
  UrnLength,
  Urn,
  PositionLength, // Its `sourcePosition`.
  Position,
  Inputs,
  InputsEnd,
  Outputs,
  OutputsEnd,
  Cohort, // The kept cohorts are numbered first, and then the new ones.
  Doubts, // Doubts, after a walk.
  Start,
  End,
  Words = 26,
}

/** Resources that have one type, one version of their provider and the same flags are judged alike. */
export const enum CohortField {
  KeyLength, // The words of KeyField, the version, and then the type.
  Key,
  Schema, // The host sets the rest. This is the compiled type, or 0.
  Shapes, // The target's compiled shapes, or 0.
  SchemaVersion, // The target's schema version, or UNKNOWN_SCHEMA_VERSION.
  Checks,
  Words,
}

export const enum KeyField {
  Rulebook, // Tells apart the cohorts of hosts that share an instance and judge by different rules.
  Flags, // ResourceFlags.
  VersionLength, // 0 when no version is recorded.
  Words,
}

export const enum ResourceFlag {
  Component = 1, // It has `"custom": false`, and so no provider manages it.
  External = 2, // It was read with `get`.
  Deleted = 4, // It is due to be deleted.
  /** Its provider is another plugin that stands in under this name, such as `terraform-provider`. */
  Parameterized = 8,
  HasSettings = 16, // It is a provider with inputs other than the engine's own.
  Imported = 32, // It has an `importID`.
}

/** An opened secret, from the host. A list of them is sorted by Ciphertext. */
export const enum PlaintextField {
  Ciphertext,
  At,
  Length,
  Words,
}

/** A compiled block: these words, its attributes by Terraform name, its aliases, and zeroed name slots. */
export const enum BlockField {
  Count,
  SlotCount,
  Complete,
  Indexed,
  Words,
}

/** Offsets count from the start of the record that holds them; 0 means none. */
export const enum AttributeField {
  Id,
  Flags,
  Name,
  NameLength,
  Default, // JSON text.
  FormerDefaults, // JSON text: an array.
  Block, // The block inside, under at most ArrayDepth arrays.
  ArrayDepth,
  Type, // A ValueType.
  Element, // A record like this one, with no name, for what a collection holds.
  TerraformName,
  TerraformNameLength,
  Index, // Its place in its block; for an alias, that of the attribute that it stands for.
  MaxItems, // In shapes: the most items that a list may have, or 0 for any number.
  Notes, // Three words of zero, for the core's own use.
  Words = 17,
}

/** An `object` attribute is compiled as a List of one Object, which is how Terraform holds it. */
export const enum ValueType {
  Dynamic,
  String,
  Bool,
  Int,
  Float,
  List,
  Set,
  Map,
  Object,
}

export const enum AttributeFlag {
  Retired = 1, // Check would never fill it in: see `isRetired` in src/schema/resolve.ts.
  Computed = 2,
  OutputOnly = 4, // Computed, and neither optional nor required.
  Removed = 8,
  BridgeDefault = 16,
  NoDefault = 32,
  DefaultFunction = 64,
  ForceNew = 128,
  ForceNewUnknown = 256,
  Set = 512, // It is a set, or its block lies in one.
  HoldsForceNew = 1024,
  HoldsForceNewUnknown = 2048,
  Alias = 4096, // Another spelling of an attribute: good for entering a block, never for a strip.
  CustomHash = 8192,
  WriteOnly = 16384,
  DefaultVaried = 32768, // Older providers have had more than one default for it.
  DefaultGone = 65536, // Check fills in no default now, and an older provider did or may have.
  MayReplace = 131072, // When the program leaves it out, a lost or a new default may replace the resource.
  HoldsWatched = 262144, // It holds an attribute with that flag, or with one of the next three.
  Advised = 524288, // Losing its former default changes what the resource does.
  EmptyReplaces = 1048576, // A string that replaces when it goes from `""` to null.
  MayMerge = 2097152, // A set whose elements hold a default that is gone.
  RefusesList = 4194304, // A map that cannot hold a `__defaults`.
}

/** The flags of a record in shapes. */
export const enum ShapeFlag {
  /** It takes only the values in TerraformName, a JSON array, or those between the two numbers in Default. */
  Restricted = 1,
  IgnoresCase = 2,
  /** These come first in their block. */
  Required = 4,
  Renamed = 8, // No input: it is the former name of the one in TerraformName.
  Reshaped = 16, // It had another shape in an earlier version.
}
