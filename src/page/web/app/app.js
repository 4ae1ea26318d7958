// Turns what the user does into changes of the page's state, and draws that state.

/** @import { FileName, Role, State } from "./types.js" */
/** @import { Wish } from "./state.js" */
import { byId } from "../../html/script/dom.js";
import { offerThemes } from "../../html/script/theme.js";
import { NOTHING, withFiles, withoutFile } from "./choices.js";
import { Editor } from "./editor.js";
import { Engine, Refusal, embedded } from "./engine.js";
import { save } from "./save.js";
import { listenForDrops, listenForPicks, showChosen } from "./slots.js";
import { Store } from "./state.js";
import { keepText, keptText } from "./typed.js";
import { VIEWS, passThemeToReport, showMessages, showProgress, showReport, showView } from "./views.js";

const SAMPLE_NOTE = "This is a sample. Under “Selection” it shows the bug: the old rule gives no code to a tier 3 method that tier 4 has inlined, such as `Planted$Inlined::lostAtA2`.";

const engine = new Engine();
const store = new Store(engine, draw, showProgress);
const editor = new Editor(engine, () => store.state.chosen);
const ownBox = /** @type {HTMLInputElement} */ (byId("own"));

/**
 * @param {State} state
 * @param {State} before
 */
async function draw({ chosen, report, notes, errors, news }, before) {
  showChosen(chosen, (role, file) => change((now) => withoutFile(now, role, file)));
  const isStale = errors.length > 0 && report && report === before.report;
  const still = isStale ? [`The report is still that of ${chosen.cache[0].name}.`] : [];
  showMessages({ news, errors: [...errors, ...still], notes: chosen.cache[0]?.isSample ? [SAMPLE_NOTE, ...notes] : notes });
  if (report === before.report) return;
  // Someone who is editing a rule stays there, and sees its result for the new files.
  const isEditing = !byId("rule").hidden && report;
  await showReport(report);
  if (isEditing) await openEditor();
}

/** @param {Wish} wish The box for own code is the only place that has those patterns, so each change takes them from there. */
function change(wish) {
  store.change(async (chosen, errors) => ({ ...(await wish(chosen, errors)), own: ownBox.value.split(/[\s,]+/).filter(Boolean) }));
}

/**
 * @param {File[]} files
 * @param {Role | undefined} role Without one, each file's content decides.
 */
function addFiles(files, role) {
  const rules = files.filter((file) => !role && file.name.endsWith(".toml"));
  change(async (chosen, errors) => {
    for (const file of rules) await editor.load(file).catch((error) => errors.push(error.message));
    /** @type {Record<Role, FileName[]>} */
    const added = { cache: [], logs: [], recordings: [], baseline: [] };
    for (const file of files.filter((it) => !rules.includes(it)).map((it) => engine.register(it))) {
      try {
        added[role ?? /** @type {Role} */ (await engine.askForJson({ kind: "role", file }))].push(file);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        errors.push(error.message);
      }
    }
    for (const list of [added.cache, added.baseline].filter((it) => it.length > 1)) {
      errors.push(`${list.splice(0).map((file) => file.name).join(", ")}: only one of these can be the cache. To compare two, drop the older one on “A baseline”.`);
    }
    return withFiles(chosen, added);
  });
  if (rules.length > 0) store.queue.then(() => store.state.report && openEditor());
}

function openSample() {
  const file = (/** @type {string} */ id, /** @type {string} */ name) => engine.register(new File([embedded(id)], name));
  const cache = { ...file("sample-cache", "sample.json.gz"), isSample: true };
  change(() => ({ ...NOTHING, cache: [cache], logs: [file("sample-log", "sample-production.log.gz")] }));
}

function openEditor() {
  showView("rule");
  return editor.open();
}

for (const view of VIEWS) byId(`show-${view}`).addEventListener("click", () => (view === "rule" ? openEditor() : showView(view)));
byId("sample").addEventListener("click", openSample);
byId("cancel").addEventListener("click", () => engine.stop("Cancelled."));
byId("save-report").addEventListener("click", () => store.state.report && save("report.html", store.state.report));
byId("own-form").addEventListener("submit", (event) => {
  event.preventDefault();
  change((chosen) => chosen);
});
ownBox.value = keptText("own") ?? "";
ownBox.addEventListener("input", () => keepText("own", ownBox.value));
offerThemes(passThemeToReport);
listenForPicks(addFiles);
listenForDrops(addFiles);
