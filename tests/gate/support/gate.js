/** @file A running gate, as its operator sees it. */

import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { send } from "./client.js";
import { atEnd, inTime, launch, newFolder, until } from "./lifetime.js";

assert(process.env.PROFLINT, "PROFLINT must name the program");
export const PROFLINT = resolve(process.env.PROFLINT);

/* So that a loaded machine changes no outcome. A test of one of these gives its own. */
const LENIENT = { "--workers": "1", "--check-timeout": "30s", "--connect-timeout": "30s" };

class Gate {
    /** All that it has written to standard error, and the lines that are JSON as objects. */
    stderr = "";
    log = [];
    /** {code, signal}, once it has ended. */
    exit = null;
    #isJudged = false;

    constructor(args, { config, env }) {
        this.folder = newFolder();
        this.configFile = join(this.folder, "gate.json");
        if (config) this.configure(config);
        this.process = launch(
            PROFLINT,
            ["gate", ...(config ? ["--config", this.configFile] : []), ...args],
            {
                cwd: this.folder,
                env: { ...process.env, ...env },
                stdio: ["ignore", "ignore", "pipe"],
            },
        );
        createInterface(this.process.stderr).on("line", (line) => {
            this.stderr += `${line}\n`;
            if (line.startsWith("{")) this.log.push(JSON.parse(line));
        });
        this.process.ended.then((exit) => {
            this.exit = exit;
        });
    }

    /** Replaces the configuration file with an object, or with a text as it is. */
    configure(config) {
        const text = typeof config === "string" ? config : JSON.stringify(config);
        writeFileSync(`${this.configFile}.new`, text);
        renameSync(`${this.configFile}.new`, this.configFile);
    }

    /** Awaits the first entry of the log, from index `from` on, that has this event or fits. */
    logged(event, from = 0) {
        const fits = typeof event === "string" ? (entry) => entry.event === event : event;
        return until(() => {
            const entry = this.log.slice(from).find(fits);
            assert(entry || !this.exit, `the gate ended without logging ${event}:\n${this.stderr}`);
            return entry;
        }, `the gate to log ${event}`);
    }

    signal(name) {
        this.process.kill(name);
    }

    /** Sends SIGHUP, and returns the entry `reloaded` or `reload_failed`. */
    reload(config) {
        if (config) this.configure(config);
        const from = this.log.length;
        this.signal("SIGHUP");
        return this.logged(({ event }) => event === "reloaded" || event === "reload_failed", from);
    }

    /** The ids of its child processes. */
    workers() {
        const { pid } = this.process;
        const list = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8");
        return list.split(" ").filter(Boolean).map(Number);
    }

    /** A size of /proc/PID/status in bytes: VmRSS is resident now, and VmHWM the most so far. */
    memory(key = "VmRSS") {
        const status = readFileSync(`/proc/${this.process.pid}/status`, "utf8");
        return 1024 * Number(status.match(new RegExp(`${key}:\\s*(\\d+)`))[1]);
    }

    isSanitized() {
        return readFileSync(`/proc/${this.process.pid}/exe`).includes("__asan_init");
    }

    /** The samples of /metrics, each {name, labels, value}. */
    async metrics() {
        const reply = await send(this.admin, { path: "/metrics" });
        assert.equal(reply.status, 200);
        return [...String(reply.body).matchAll(/^(\w+)(?:\{(.*)\})? (\S+)$/gm)].map((line) => {
            const pairs = [...(line[2] ?? "").matchAll(/(\w+)="((?:[^"\\]|\\.)*)"/g)];
            const labels = Object.fromEntries(pairs.map(([, name, value]) => [name, value]));
            return { name: line[1], labels, value: Number(line[3]) };
        });
    }

    /** The sum of a metric's samples that have these labels. */
    async metric(name, labels = {}) {
        return (await this.metrics())
            .filter((sample) => sample.name === name)
            .filter((sample) => Object.keys(labels).every((k) => sample.labels[k] === labels[k]))
            .reduce((sum, sample) => sum + sample.value, 0);
    }

    /** Awaits its end, and asserts that status and that no sanitizer has spoken. */
    async ended(code = 0) {
        this.#isJudged = true;
        await inTime(this.process.ended, "the gate to end").finally(() => this.signal("SIGKILL"));
        assert(!/Sanitizer|runtime error:/.test(this.stderr), this.stderr);
        const exit = await this.process.ended;
        assert.equal(exit.signal ?? exit.code, code, `${exit.signal ?? exit.code}\n${this.stderr}`);
    }

    /** Sends SIGTERM, and asserts a clean end. The end of the test does so by itself. */
    async stop() {
        if (this.#isJudged) return;
        if (!this.log.some(({ event }) => event === "draining")) this.signal("SIGTERM");
        await this.ended();
    }
}

/** The names of the flags that are given as such, or by the configuration. */
function namesIn(flags, config) {
    const given = flags.map((flag) => (flag === "-j" ? "--workers" : String(flag).split("=")[0]));
    return [...given, ...Object.keys(config ?? {}).map((key) => `--${key.replaceAll("_", "-")}`)];
}

/** Starts a gate that ends with the test. Each of `defaults` is a flag, unless that is given. */
export function launchGate(t, defaults, flags, { config, env }) {
    const given = namesIn(flags, config);
    const added = Object.entries({ "--admin": "127.0.0.1:0", ...LENIENT, ...defaults }).filter(
        ([flag]) => !given.includes(flag),
    );
    const gate = new Gate([...added.flat(), ...flags.map(String)], { config, env });
    atEnd(t, () => gate.stop());
    return gate;
}

/**
 * Starts a gate on free ports in front of `upstream`, a URL or anything with a `url`, and waits
 * until it listens. It has `url`, `port` and `admin`, which is a URL. `flags` are more arguments,
 * `config` is the configuration as an object, and `env` adds to the environment.
 */
export async function startGate(t, upstream, flags = [], { config, env } = {}) {
    const defaults = { "--listen": "127.0.0.1:0", "--upstream": upstream.url ?? upstream };
    const gate = launchGate(t, defaults, flags, { config, env });

    const { listen, admin } = await gate.logged("listening");
    gate.url = `${namesIn(flags, config).includes("--tls-cert") ? "https" : "http"}://${listen}`;
    gate.port = Number(listen.split(":").at(-1));
    gate.admin = `http://${admin}`;
    return gate;
}
