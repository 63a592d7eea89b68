import Benchmark from "benchmark";

/**
 * The time of one call of each contender, in milliseconds: its best sample over a few rounds. They
 * take turns, so that a slow spell of the machine falls on all of them.
 */
export function race(contenders, { short }) {
  const best = {};
  for (let round = 0; round < (short ? 2 : 4); round++) {
    for (const [name, call] of Object.entries(contenders)) {
      globalThis.gc?.();
      const benchmark = new Benchmark(() => void call(), {
        minSamples: 2,
        minTime: 0.02,
        maxTime: 0.15,
      }).run();
      if (benchmark.error) throw benchmark.error;
      best[name] = Math.min(
        best[name] ?? Infinity,
        ...benchmark.stats.sample.map((seconds) => seconds * 1000),
      );
    }
  }
  return best;
}

export function duration(ms) {
  const [value, unit] = ms >= 1000 ? [ms / 1000, "s"] : ms >= 1 ? [ms, "ms"] : [ms * 1000, "µs"];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

/** A row that says how many times as fast we are. */
export function faster(work, peer, ours, theirs, goal) {
  return { work, peer, ratio: theirs / ours, goal, detail: `${duration(ours)}, ${duration(theirs)}` };
}

/** A row that says how many times as long we take. */
export function slower(work, peer, ours, theirs, goal) {
  return { ...faster(work, peer, ours, theirs, goal), ratio: ours / theirs, lower: true };
}
