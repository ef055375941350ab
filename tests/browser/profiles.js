/** @file Makes pprof files from stacks, and flame graphs from those. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {string | Buffer} Text */
/** @typedef {[stack: Text[], ...values: (number | bigint)[]]} Sample Its stack starts at the root. */

/** In a stack, a reference to a location that is not there. */
export const DANGLING = "(dangling)";

const SCHEMAS = fileURLToPath(new URL("../../proto", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "proflint-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
let pageCount = 0;

/** @param {string} name */
export function program(name) {
    const path = process.env[name];
    if (!path) throw new Error(`${name} must name a program`);
    return path;
}

/**
 * Each function is in a source file of its own name, with ".go" added.
 * @param {[name: Text, unit: Text][]} types
 * @param {Sample[]} samples
 * @param {string} more Fields in protobuf's text format.
 */
export function pprof(types, samples, more = "") {
    const lines = ['string_table: ""', more];
    let stringCount = 1;
    /** @param {Text[]} parts */
    const string = (...parts) => {
        const hex = parts.map((part) => Buffer.from(part).toString("hex")).join("");
        lines.push(`string_table: "${hex.replace(/../g, "\\x$&")}"`);
        return stringCount++;
    };
    /** @type {Map<Text, number>} */
    const ids = new Map();
    /** @param {Text} name */
    const location = (name) => {
        if (name === DANGLING) return 999999;
        if (!ids.has(name)) {
            const id = ids.size + 1;
            ids.set(name, id);
            lines.push(
                `function {id: ${id} name: ${string(name)} filename: ${string(name, ".go")}}`,
            );
            lines.push(`location {id: ${id} line {function_id: ${id} line: 1}}`);
        }
        return ids.get(name);
    };
    for (const [name, unit] of types)
        lines.push(`sample_type {type: ${string(name)} unit: ${string(unit)}}`);
    for (const [stack, ...values] of samples)
        lines.push(`sample {location_id: [${stack.map(location).reverse()}] value: [${values}]}`);
    const options = ["--encode=proflint.pprof.Profile", "-I", SCHEMAS, "pprof/pprof.proto"];
    return execFileSync(program("PROTOC"), options, {
        input: lines.join("\n"),
        maxBuffer: 2 ** 30,
    });
}

/**
 * 100,000 frames that leave no gap: 2,000 stacks of 50, under 5,000 names.
 * @returns {Sample[]}
 */
export function wideSamples() {
    return Array.from({ length: 2000 }, (_, stack) => [
        Array.from({ length: 50 }, (_, depth) => {
            const number = (stack + 101 * depth) % 5000;
            return `package${number % 40}.f${number}`;
        }),
        1 + (stack % 7),
    ]);
}

/**
 * One stack of 10,000 frames.
 * @returns {Sample[]}
 */
export function deepSamples() {
    return [[Array.from({ length: 1e4 }, (_, depth) => `level${depth + 1}`), 1]];
}

/**
 * The path of the profile's flame graph.
 * @param {Buffer} profile
 * @param {{name?: string, options?: string[]}} how
 */
export function flameGraph(profile, { name = "profile.pb", options = [] } = {}) {
    const page = join(folder, `${pageCount++}.html`);
    writeFileSync(join(folder, name), profile);
    const command = ["show", join(folder, name), "--view", "flamegraph", "-o", page, ...options];
    execFileSync(program("PROFLINT"), command, { stdio: "pipe" });
    return page;
}
