/** @file Waiting with a limit, and leaving nothing behind, whether a test passes or fails. */

import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** In milliseconds. Only a test that fails waits this long. */
export const PATIENCE = 40_000;

const endings = new WeakMap();
const children = new Set();
const scratch = mkdtempSync(join(tmpdir(), "proflint-gate-"));

process.on("exit", () => {
    for (const child of children) child.kill("SIGKILL");
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** Runs `action` when the test `t` ends: the last one first, and each even if another throws. */
export function atEnd(t, action) {
    if (!endings.has(t)) {
        endings.set(t, []);
        t.after(async () => {
            const errors = [];
            for (const end of endings.get(t).reverse()) {
                try {
                    await end();
                } catch (error) {
                    errors.push(error);
                }
            }
            if (errors.length > 0) throw errors[0];
        });
    }
    endings.get(t).push(action);
}

/** The result of `promise`, or an error that names `what` was awaited. */
export function inTime(promise, what) {
    let timer;
    const limit = new Promise((_, reject) => {
        const error = new Error(`waited in vain for ${what}`);
        timer = setTimeout(reject, PATIENCE, error);
    });
    return Promise.race([promise, limit]).finally(() => clearTimeout(timer));
}

/** Asks `probe`, which may be async, until its answer is truthy, and returns that. */
export async function until(probe, what = probe.toString()) {
    const end = Date.now() + PATIENCE;
    for (let pause = 1; Date.now() < end; pause = Math.min(2 * pause, 20)) {
        const answer = await probe();
        if (answer) return answer;
        await sleep(pause);
    }
    throw new Error(`waited in vain for ${what}`);
}

/** A new, empty folder. */
export function newFolder() {
    return mkdtempSync(join(scratch, "t"));
}

/** As spawn(). The child does not outlive this process, and `ended` promises {code, signal}. */
export function launch(program, args, options = {}) {
    const child = spawn(program, args, { cwd: scratch, ...options });
    children.add(child);
    child.ended = new Promise((resolve) => {
        child.on("error", (error) => resolve({ code: error.code, signal: null }));
        child.on("close", (code, signal) => resolve({ code, signal }));
    }).finally(() => children.delete(child));
    return child;
}

/** Runs a program to its end, while the test's own servers go on. `stdout` is a Buffer. */
export async function run(program, args, { input = "", ...options } = {}) {
    const child = launch(program, args, options);
    const output = [];
    let stderr = "";
    child.stdout.on("data", (bytes) => output.push(bytes));
    child.stderr.on("data", (bytes) => {
        stderr += bytes;
    });
    child.stdin.on("error", () => {}).end(input);
    const { code } = await inTime(child.ended, program).finally(() => child.kill("SIGKILL"));
    return { code, stdout: Buffer.concat(output), stderr };
}
