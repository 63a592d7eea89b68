// The plurals that the bridge gives to lower-case Terraform names, oddities included: a key in a
// state was made by those rules, right or wrong. test/interop holds this equal to the bridge.

/** These match a whole name only: `child` becomes `children` here, `mailbox` by its ending. */
const IRREGULAR = new Map(
  Object.entries({
    atlas: "atlases",
    beef: "beefs",
    cafe: "cafes",
    corpus: "corpuses",
    foot: "feet",
    genus: "genera",
    goose: "geese",
    graffito: "graffiti",
    hero: "heroes",
    loaf: "loaves",
    money: "monies",
    mythos: "mythoi",
    numen: "numina",
    ox: "oxen",
    penis: "penises",
    potato: "potatoes",
    tooth: "teeth",
    trilby: "trilbys",
    turf: "turfs",
  }),
);

const UNCHANGING = new Set(
  `amoyese bison borghese bream buffalo cantus carp chassis cod coitus congoese djinn eland elk
  equipment faroese flounder foochowese genevese genoese gilbertese graffiti hottentotese
  information kiplingese kongoese lucchese mackerel maltese moose nankingese nexus niasese
  pekingese people piedmontese pistoiese portuguese rice salmon sarawakese shavese swine trout tuna
  vermontese wenchowese whiting wildebeest yengeese`.split(/\s+/),
);

const UNCHANGING_ENDING = /(media|[lmnr]ese|deer|fish|ois|pox|sheep)$/;

/** The first ending that matches gives way to its replacement. */
const ENDINGS: [RegExp, string][] = [
  [/(?<=quiz)$/, "zes"],
  [/(?<=[lm])ouse$/, "ice"],
  [/(?<=ind|matr|vert)[ei]x$/, "ices"],
  [/(?<=x|[cs]h|ss|alias)$/, "es"],
  [/(?<=[^aeiouy]|qu)y$/, "ies"],
  // A slip in the bridge's inflector: `archive` becomes `arc`.
  [/hive$/, ""],
  [/(?<=[^f])fe$|(?<=[elr])f$/, "ves"],
  [/(?<=s|ax|cris|test)is$/, "es"],
  [/(?<=[it])um$/, "a"],
  [/person$/, "people"],
  [/man$/, "men"],
  [/(?<=child)$/, "ren"],
  [/(?<=buffalo|tomato)$/, "es"],
  [/(?<=alumn|bacill|cact|foc|fung|nucle|radi|stimul|syllab|termin|vir)us$/, "i"],
  [/(?<=us)$/, "es"],
  [/(?<=[^s])$/, "s"],
];

export function pluralize(name: string): string {
  const irregular = IRREGULAR.get(name);
  if (irregular) return irregular;
  if (UNCHANGING.has(name) || UNCHANGING_ENDING.test(name)) return name;
  const rule = ENDINGS.find(([ending]) => ending.test(name));
  return rule ? name.replace(...rule) : name;
}

/** The bridge names the type of a list's elements by these. test/interop holds them to the makers' SDKs. */
const PLURAL_ENDINGS: [RegExp, string][] = [
  [/(?<=series)$/i, ""],
  [/(?<=cache|tive)s$/i, ""],
  [/(?<=[^ftw]ax)es$/i, "is"],
  [/(?<=i)ves$/, "fe"],
  [/(?<=ind|vert)ices$/i, "ex"],
  [/(?<=[^aeiouy]|qu)ies$/, "y"],
  [/(?<=x|[cs]h|ss|status|alias)es$/i, ""],
  [/(?<=[ti])a$/, "um"],
  [/(?<!u|alia)s$/i, ""],
];

export function singularize(name: string): string {
  const rule = PLURAL_ENDINGS.find(([ending]) => ending.test(name));
  return rule ? name.replace(...rule) : name;
}
