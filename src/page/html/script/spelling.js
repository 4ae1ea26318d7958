// Reads a method's name as people paste it: the spellings that `aotscope explain` takes.

/**
 * @typedef {object} Spelling
 * @property {string[]} heads What the class and the method's name may be, each as `searchKey` spells it.
 * @property {(descriptor: string) => boolean} fits
 */

const CONSTRUCTOR = "\u003cinit>";
/** @type {Record<string, string>} */
const PRIMITIVES = { Z: "boolean", B: "byte", C: "char", S: "short", I: "int", J: "long", F: "float", D: "double" };
const DESCRIPTOR = /^\((\[*([ZBCSIJFD]|L[^;]+;))*\)(\[*([ZBCSIJFDV]|L[^;]+;))?$/;
const SOURCE_POSITION = /^(\.\.\.|Unknown Source|Native Method|[^ ,]*\.\w+:\d+|[^ ,]*\.(java|kt|scala|groovy))$/;

/**
 * @param {string} text
 * @returns {string} In lower case, with a dot for whatever separates packages, classes and members.
 */
export function searchKey(text) {
  return text.toLowerCase().replace(/::|[/$#]/g, ".");
}

/**
 * @param {string} name A method's or a class's.
 * @returns {[head: string, descriptor: string]}
 */
export function splitDescriptor(name) {
  const at = name.lastIndexOf("(");
  return at < 0 ? [name, ""] : [name.slice(0, at), name.slice(at)];
}

/**
 * @param {string} typed
 * @returns {Spelling}
 */
export function readSpelling(typed) {
  const line = withoutDecoration(typed.trim());
  const open = line.indexOf("(");
  const before = (open < 0 ? line : line.slice(0, open)).trim();
  // In a declaration, modifiers and a return type come before the name.
  const name = open < 0 ? before : (before.split(/\s+/).pop() ?? "");
  // A stack trace puts a loader and a module first: `app//a.B.m`, `java.base@25/a.B.m`.
  const head = name.replace(/^(?:\S*\/\/|\S*[.@][^\s/]*\/|[^\s/]+\/(?=[^/]*\.[^/]*\.))(?!0x)(?=[^/]*\.)/, "").replaceAll('"', "").replace(/(?<!:):\d*$/, "");
  // `Type::` asks for every method of the class.
  const key = searchKey(head.replace(/(::|#)$/, "::*"));
  const parts = key.split(".");
  // A constructor is spelled `B::new`, `B#B(…)`, or only as its class.
  const isNamedTwice = parts.at(-1) === "new" || parts.at(-1) === parts.at(-2);
  const constructor = [...(isNamedTwice ? parts.slice(0, -1) : parts), CONSTRUCTOR].join(".");
  const heads = [key, searchKey(before), ...(isNamedTwice || open >= 0 ? [constructor] : [])];
  return { heads, fits: open < 0 ? () => true : parameterTest(line.slice(open)) };
}

/**
 * @param {string} line From a stack trace, a profiler, javap, a log of compiles or IntelliJ's debugger.
 * @returns {string}
 */
function withoutDecoration(line) {
  return line
    .replace(/^.*?(\S+::.+?)( @ \d+)? \((\d+ bytes|native)\).*$/, "$1")
    .replace(/^.*\/\/ (Interface)?Method /, "")
    .replace(/^(at|\[ *\d+\])\s+/, "")
    .replace(/^([\w$<>]+):-?\d+, ([\w$]+)(?: \(([\w.]*)\))?.*$/, (_, method, type, inPackage) => `${inPackage ? `${inPackage}.` : ""}${type}::${method}`)
    .replace(/(:\d+)?_\[\w\]$/, "")
    .replace(/@\w+(\([^)]*\))? /g, "")
    .replace(/^static \{\};?$/, "\u003cclinit>");
}

/**
 * @param {string} rest From the opening bracket on.
 * @returns {(descriptor: string) => boolean}
 */
function parameterTest(rest) {
  const inJvmSpelling = rest.replaceAll(".", "/");
  if (DESCRIPTOR.test(inJvmSpelling)) return (descriptor) => descriptor.startsWith(inJvmSpelling);
  let inside = rest.slice(1).split(")")[0];
  if (!rest.includes(")") || SOURCE_POSITION.test(inside) || inside.includes("*")) return () => true;
  while (/<[^<>]*>/.test(inside)) inside = inside.replace(/<[^<>]*>/g, "");
  const wanted = inside.split(",").filter((it) => it.trim()).map(javaType);
  return (descriptor) => {
    const types = descriptor.split(")")[0].match(/\[*([ZBCSIJFD]|L[^;]+;)/g) ?? [];
    return types.length === wanted.length && types.every((type, index) => isOfType(type, wanted[index]));
  };
}

/**
 * @param {string} parameter Such as `final String names[]`.
 * @returns {{name: string, dimensions: number}}
 */
function javaType(parameter) {
  const [name] = parameter.trim().replace(/^final /, "").split(/\s|\[|\.\.\./);
  return { name, dimensions: parameter.match(/\[\]|\.\.\./g)?.length ?? 0 };
}

/**
 * @param {string} type As a descriptor spells it.
 * @param {{name: string, dimensions: number}} wanted
 * @returns {boolean}
 */
function isOfType(type, { name, dimensions }) {
  const bare = type.replace(/^\[+/, "");
  if (type.length - bare.length !== dimensions) return false;
  if (bare in PRIMITIVES) return PRIMITIVES[bare] === name;
  const isTypeVariable = /^[A-Z]\d?$/.test(name);
  return isTypeVariable || `.${searchKey(bare.slice(1, -1))}`.endsWith(`.${searchKey(name)}`);
}
