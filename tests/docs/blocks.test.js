/** @file Runs, compiles or parses each block of the manual, as docs/development.md describes. */

import assert from "node:assert/strict";
import { dirname } from "node:path";
import { describe, it } from "node:test";
import { run, until } from "../gate/support/lifetime.js";
import { Desk } from "./desk.js";
import { PAGES, ROOT } from "./pages.js";

const { CC, PROFLINT_LIBRARY } = process.env;

/** Each line, joined with those that continue it after a backslash. */
const joined = (lines) => lines.join("\n").split(/(?<!\\)\n/);

/** "..." stands for any text within a line or, on a line of its own, for any lines. */
function isShownBy(shown, output) {
    const literal = (text) => text.replace(/[^\w\s]/g, "\\$&");
    const patterns = shown.map((line) =>
        line === "..." ? "(.*\n)*" : `${line.split("...").map(literal).join(".*")}\n`,
    );
    return new RegExp(`^${patterns.join("")}$`).test(output.replace(/[^\n]$/, "$&\n"));
}

/** `shown` is the output as the page has it, if it does. */
async function runCommand(desk, command, shown) {
    const expected = Number(/# .*\bexits (\d+)/.exec(command)?.[1] ?? 0);
    const fits = ({ code, output }) => code === expected && (!shown || isShownBy(shown, output));
    let result = await desk.run(command);
    // A gate counts an upload only after its check, which may end after the reply.
    if (command.includes("/metrics") && !fits(result)) {
        const retry = async () => {
            result = await desk.run(command);
            return fits(result);
        };
        await until(retry).catch(() => {});
    }
    const complaint = `$ ${command}\nexits ${result.code}, and prints:\n${result.output}`;
    assert(
        fits(result),
        `${complaint}\nThe page has ${expected}, and:\n${shown?.join("\n") ?? ""}`,
    );
}

async function runScript(desk, { lines }) {
    for (const command of joined(lines).filter((line) => !/^\s*(#|$)/.test(line)))
        await runCommand(desk, command);
}

async function runTranscript(desk, { lines }) {
    const [before, ...steps] = lines.join("\n").split(/^\$ /m);
    assert(before === "" && steps.length > 0, "a console block must start with $");
    for (const step of steps) {
        const [command, ...shown] = joined(step.trimEnd().split("\n"));
        await runCommand(desk, command, shown);
    }
}

/** Of a CI job, the steps that are proflint's. */
async function runJob(desk, { lines }) {
    const steps = lines.map((line) => /^\s*- (?:run: )?(proflint .*)/.exec(line)?.[1]);
    const missed = lines.filter((line, i) => !steps[i] && /\bproflint [a-z]/.test(line));
    assert.deepEqual(missed, [], "give each command of proflint one line, as a step of its own");
    for (const step of steps.filter(Boolean)) await runCommand(desk, step);
}

/** A block that is a file becomes a program beside it. */
async function compile(desk, { lines, directives: { file } }) {
    const flags = ["-std=c11", "-Wall", "-Wextra", "-Werror", `-I${ROOT}`, `-I${ROOT}/include`];
    const linking = [PROFLINT_LIBRARY, `-Wl,-rpath,${dirname(PROFLINT_LIBRARY)}`];
    const job = file
        ? [file, "-o", file.replace(/\.c$/, ""), ...linking]
        : ["-fsyntax-only", "-include", "proflint.h", "-x", "c", "-"];
    const input = `${lines.join("\n")}\n`;
    const { code, stderr } = await run(CC, [...flags, ...job], { cwd: desk.folder, input });
    assert.equal(code, 0, stderr);
}

function holdsNoCommand(_, { lines }) {
    const commands = lines.filter((line) => /^(\$ |([\w./]*\/)?proflint [a-z])/.test(line));
    assert.deepEqual(commands, [], "commands belong in an sh or console block");
}

const LANGUAGES = {
    sh: runScript,
    console: runTranscript,
    yaml: runJob,
    c: compile,
    json: (_, { lines }) => JSON.parse(lines.join("\n")),
    text: holdsNoCommand,
    ini: holdsNoCommand,
    cmake: holdsNoCommand,
};

async function checkBlock(desk, block) {
    const { file, check } = block.directives;
    assert(block.language in LANGUAGES, `a block must be in one of ${Object.keys(LANGUAGES)}`);
    if (file) desk.write(file, `${block.lines.join("\n")}\n`);
    await LANGUAGES[block.language](desk, block);
    if (check) await runCommand(desk, check);
}

describe("the blocks of", { concurrency: 6 }, () => {
    for (const { path, blocks } of PAGES.filter((page) => page.blocks.length > 0))
        it(path, { concurrency: 1 }, async (t) => {
            const desk = await Desk.open(t);
            for (const block of blocks) {
                const options = { skip: block.directives["not run"] };
                await t.test(`${path}:${block.line}`, options, () => checkBlock(desk, block));
            }
        });
});
