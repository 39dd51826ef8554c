// The samples' reads in windows of any level, from the tiles of apps/methylation/viewer_files.cpp.

const TILE_LEVEL = data.reads.levels.at(-1);
const KEPT_FILES = 8, KEPT_NUMBERS = 2e7;
const chromosomes = data.reads.chromosomes;

/** By character: a last digit's value, or 64 more than a leading digit's. */
const digitValues = new Uint8Array(128);
[...data.reads.digits.join("")].forEach((digit, value) => { digitValues[digit.charCodeAt(0)] = value; });

/** By name: a file's texts, or "loading" or "missing". The one that was used last comes last. */
const tileFiles = new Map();
const decodedTiles = new Map();
let decodedNumbers = 0;

/** Each file beside the page calls this. */
function receiveTiles(stamp, name, texts) {
  if (stamp === data.reads.stamp) tileFiles.set(name, texts);
}

function tileFile(name, whenLoaded) {
  const known = tileFiles.get(name) ?? "loading";
  if (!tileFiles.delete(name)) {
    const script = Object.assign(document.createElement("script"), { src: name });
    script.onload = script.onerror = () => {
      script.remove();
      if (tileFiles.get(name) === "loading") tileFiles.set(name, "missing");
      const loaded = [...tileFiles.keys()].filter((key) => typeof tileFiles.get(key) === "object");
      for (const key of loaded.slice(0, -KEPT_FILES)) tileFiles.delete(key);
      whenLoaded();
    };
    document.head.append(script);
  }
  tileFiles.set(name, known);
  return known;
}

function numbersOf(text) {
  const numbers = new Float64Array(text.length);
  let count = 0;
  for (let i = 0, leading = 0; i < text.length; ++i) {
    const value = digitValues[text.charCodeAt(i)];
    if (value < 64) numbers[count++] = 64 * leading + value;
    leading = value < 64 ? 0 : 16 * leading + value - 64;
  }
  return numbers.subarray(0, count);
}

/** The numbers of one stored level of a tile, or else the state and the name of its file. */
function tileNumbers(on, [number, part, texts], stored, whenLoaded) {
  const key = `${on} ${number} ${stored}`;
  if (decodedTiles.has(key)) return decodedTiles.get(key);
  let text = texts[stored];
  if (!text) {
    const name = data.reads.files[part][stored];
    const file = tileFile(name, whenLoaded);
    if (typeof file === "string") return { state: file, name };
    text = file[`${on} ${number}`];
  }
  if (decodedNumbers > KEPT_NUMBERS) {
    decodedTiles.clear();
    decodedNumbers = 0;
  }
  decodedNumbers += text.length;
  return decodedTiles.set(key, numbersOf(text)).get(key);
}

/**
 * The windows of 2^level bases that have reads and overlap a range. Each has its start, its sites,
 * and for each of those samples the sums of its methylated reads and of all its reads. While a file
 * is wanting, they are of the next level that is at hand, and `wanting` tells of that file.
 */
function windowsIn({ on, start, end }, level, samples, whenLoaded) {
  const stored = data.reads.levels.findLastIndex((own) => own <= level);
  const [step, size] = [2 ** data.reads.levels[stored], 2 ** level];
  const [from, to] = [Math.floor(start / size) * size, Math.ceil(end / size) * size];
  const lead = stored ? 2 : 1, width = lead + 2 * data.samples.length;
  const windows = [];
  for (const tile of chromosomes[on].tiles) {
    let position = tile[0] * 2 ** TILE_LEVEL;
    if (position >= to || position + 2 ** TILE_LEVEL <= from) continue;
    const numbers = tileNumbers(on, tile, stored, whenLoaded);
    if (numbers.state) {
      const coarser = windowsIn({ on, start, end }, data.reads.levels[stored + 1], samples, whenLoaded);
      return { ...coarser, wanting: numbers };
    }
    for (let row = 0; row < numbers.length; row += width) {
      position += step * numbers[row];
      if (position < from || position >= to) continue;
      const first = Math.floor(position / size) * size;
      if (windows.at(-1)?.start !== first) {
        windows.push({ start: first, sites: 0, methylated: samples.map(() => 0), reads: samples.map(() => 0) });
      }
      const own = windows.at(-1);
      own.sites += stored ? numbers[row + 1] : 1;
      for (let i = 0; i < samples.length; ++i) {
        own.methylated[i] += numbers[row + lead + 2 * samples[i]];
        own.reads[i] += numbers[row + lead + 2 * samples[i] + 1];
      }
    }
  }
  return { level, size, windows };
}

/** Gives a window each sample's level, each group's mean and their difference; NaN with no reads. */
function addMeans(own, cases, minReads) {
  own.levels = own.reads.map((reads, i) => own.methylated[i] / reads);
  const counted = own.levels.map((level, i) => (own.reads[i] >= minReads ? level : NaN));
  own.means = [counted.slice(0, cases), counted.slice(cases)].map((group) => {
    const known = group.filter((level) => !Number.isNaN(level));
    return known.reduce((a, b) => a + b, 0) / known.length;
  });
  own.difference = own.means[0] - own.means[1];
}
