// Joins the files, the worker, the report and the rule's editor.

/** @import { Chosen, FileName, Role } from "./types.js" */
import { byId } from "../../html/script/dom.js";
import { Editor } from "./editor.js";
import { Engine, embedded } from "./engine.js";
import { save } from "./save.js";
import { listenForDrops, listenForPicks, showChosen } from "./slots.js";
import { VIEWS, showError, showNotes, showProgress, showReport, showView } from "./views.js";

/** @type {Chosen} */
const NOTHING = { cache: [], logs: [], recordings: [], baseline: [], own: [] };
const SAMPLE_NOTE = "This is a sample. Under “Selection” it shows the bug: the old rule gives no code to a tier 3 method that tier 4 has inlined, such as Planted$Inlined::lostAtA2.";

const engine = new Engine();
const editor = new Editor(engine);
const ownBox = /** @type {HTMLInputElement} */ (byId("own"));

/** What the report was made from. A change that fails leaves both as they were. */
let chosen = NOTHING;
/** @type {Blob | undefined} */
let report;
/** @type {FileName | undefined} */
let sampleCache;
/** @type {Promise<void>} Settles when the last change has ended. */
let changes = Promise.resolve();

/** @param {() => Chosen | Promise<Chosen>} wanted Is called when the changes before it have ended. */
function choose(wanted) {
  changes = changes.then(async () => {
    showError(undefined);
    showProgress("Opening…");
    try {
      await makeReport(await wanted());
    } catch (error) {
      const kept = chosen.cache.length > 0 ? `\nThe report is still that of ${chosen.cache[0].name}.` : "";
      showError(`${error instanceof Error ? error.message : error}${kept}`);
    }
    showProgress(undefined);
  });
}

/** @param {Chosen} next */
async function makeReport(next) {
  const hasCache = next.cache.length > 0;
  /** @type {(file: File, share: number) => void} */
  const onProgress = (file, share) => (share < 1 ? showProgress(`Reading ${file.name}…`, share) : showProgress(`Decoding ${file.name}…`));
  const notes = hasCache ? await engine.askForJson({ kind: "read", chosen: next }, onProgress) : [];
  showProgress("Writing the report…");
  report = hasCache ? await engine.ask({ kind: "report", chosen: next }) : undefined;

  chosen = next;
  ownBox.value = chosen.own.join(" ");
  showChosen(chosen, (changed) => choose(() => changed));
  showNotes(hasCache && chosen.cache[0] === sampleCache ? [SAMPLE_NOTE, ...notes] : notes);
  await showReport(report);
}

/**
 * @param {File[]} files
 * @param {Role | undefined} role
 */
function addFiles(files, role) {
  choose(async () => {
    /** @type {Record<Role, FileName[]>} */
    const added = { cache: [], logs: [], recordings: [], baseline: [] };
    for (const file of files.map((it) => engine.register(it))) {
      added[role ?? /** @type {Role} */ (await engine.askForJson({ kind: "role", file }))].push(file);
    }
    const several = [added.cache, added.baseline].find((list) => list.length > 1);
    if (several) throw new Error(`${several.map((file) => file.name).join(", ")}: only one of these can be the cache. To compare two, drop the older one on “A baseline”.`);
    // The logs and the own code of one cache do not belong to the next.
    const kept = added.cache.length > 0 && chosen.cache.length > 0 ? { ...NOTHING, baseline: chosen.baseline } : chosen;
    return {
      cache: added.cache.length > 0 ? added.cache : kept.cache,
      baseline: added.baseline.length > 0 ? added.baseline : kept.baseline,
      logs: [...kept.logs, ...added.logs],
      recordings: [...kept.recordings, ...added.recordings],
      own: chosen.cache.length > 0 ? kept.own : typedOwnCode(),
    };
  });
}

/** @returns {string[]} */
function typedOwnCode() {
  return ownBox.value.split(/[\s,]+/).filter(Boolean);
}

function openSample() {
  const file = (/** @type {string} */ id, /** @type {string} */ name) => engine.register(new File([embedded(id)], name));
  choose(() => {
    sampleCache = file("sample-cache", "sample.json.gz");
    return { ...NOTHING, cache: [sampleCache], logs: [file("sample-log", "sample-production.log.gz")] };
  });
}

for (const view of VIEWS) byId(`show-${view}`).addEventListener("click", () => showView(view));
byId("show-rule").addEventListener("click", () => editor.open(chosen).catch((error) => showError(error.message)));
byId("sample").addEventListener("click", openSample);
byId("cancel").addEventListener("click", () => engine.stop("Cancelled."));
byId("save-report").addEventListener("click", () => report && save("report.html", report));
byId("own-form").addEventListener("submit", (event) => {
  event.preventDefault();
  const own = typedOwnCode();
  choose(() => ({ ...chosen, own }));
});
listenForPicks(addFiles);
listenForDrops(addFiles);
