/**
 * @file Where one page's commands run: a scratch folder with the example files.
 *
 * No command reaches an address that the page names. PATH has only the programs of bin/ and TOOLS.
 * bin/curl connects only to the test's own servers, and bin/proflint leaves gates to startGate().
 */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { newAuthority } from "../gate/support/certificates.js";
import { startCluster } from "../gate/support/kafka.js";
import { atEnd, inTime, launch, newFolder, run, until } from "../gate/support/lifetime.js";
import { startUpstream } from "../gate/support/upstream.js";
import { ROOT } from "./pages.js";

const { PROFLINT } = process.env;
const HERE = join(ROOT, "tests/docs");

/** What a page may run besides proflint and curl. None of them opens a connection. */
const TOOLS = "bash cat cmp cp grep head jq ls mkdir mv sed sh tail wc".split(" ");

/** The flags of a gate that name a place, and what a sound value looks like. */
const PLACES = {
    listen: /^([\w.]+:)?\d+$/,
    admin: /^([\w.]+:)?\d+$/,
    upstream: /^https?:\/\/[\w.-]+(:\d+)?$/,
    kafka: /^[\w.-]+:\d+(,[\w.-]+:\d+)*$/,
    quarantine: /./,
};
const FREE_PORT = "127.0.0.1:0";

const locate = (program) =>
    process.env.PATH.split(delimiter)
        .map((folder) => join(folder, program))
        .find(existsSync);

const tools = newFolder();
for (const tool of TOOLS) symlinkSync(locate(tool), join(tools, tool));

const examples = newFolder();
execFileSync(join(HERE, "make-files"), { cwd: examples });
const authority = newAuthority();
const identity = authority.issue();
writeFileSync(join(examples, "ca.pem"), authority.cert);
writeFileSync(join(examples, "gate.pem"), identity.cert);
writeFileSync(join(examples, "gate.key"), identity.key);

export class Desk {
    folder = newFolder();
    /** The running gates, by the addresses that the page gave them: {gate, port}. */
    #listeners = new Map();

    static async open(t) {
        const desk = new Desk();
        desk.t = t;
        cpSync(examples, desk.folder, { recursive: true, verbatimSymlinks: true });
        desk.program = await startUpstream(t, { reply: goProgram() });
        return desk;
    }

    write(name, text) {
        const path = resolve(this.folder, name);
        assert(path.startsWith(`${this.folder}/`), `${name} is outside the scratch folder`);
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(path, text);
    }

    /** Gives {code, output}, where the output has both streams, as on a terminal. */
    async run(command) {
        if (/^proflint gate (?!--help)/.test(command)) return this.#startGate(command);
        const { code, stdout, stderr } = await this.#shell(`exec 2>&1\n${command}`);
        return { code, output: stdout + stderr };
    }

    #shell(script) {
        const routes = [...this.#listeners].map(([name, { port }]) => `${name}:127.0.0.1:${port}`);
        const env = {
            PATH: [join(HERE, "bin"), tools].join(delimiter),
            HOME: this.folder,
            PROFLINT,
            CURL: locate("curl"),
            CURL_ROUTES: [...routes, `::127.0.0.1:${this.program.port}`].join(" "),
        };
        const args = ["--norc", "-e", "-o", "pipefail", "-c", script];
        return run(join(tools, "bash"), args, { cwd: this.folder, env });
    }

    /** The places that a gate is given, by flags or else by its configuration; and its other words. */
    async #readGateCommand(command) {
        const { stdout } = await this.#shell(
            `printf '%s\\0' ${command.replace(/ &( *#.*)?$/, "")}`,
        );
        const words = String(stdout).split("\0").slice(1, -1);
        const config = words.includes("--config") && words[words.indexOf("--config") + 1];
        const file = resolve(this.folder, config || ".proflint.json");
        const keys = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
        const places = {};
        for (const [name, shape] of Object.entries(PLACES)) {
            const at = words.indexOf(`--${name}`);
            places[name] = at < 0 ? keys[name]?.toString() : words.splice(at, 2)[1];
            if (places[name]) assert.match(places[name], shape);
        }
        assert(
            places.upstream || places.kafka,
            "the test finds no --upstream or --kafka to replace",
        );
        assert.doesNotMatch(words.join(" "), /--(listen|admin|upstream|kafka|quarantine)[= ]/);
        return { places, words };
    }

    /** Flags that put the test's own servers and folder in the stead of `places`. */
    async #standIns({ upstream, kafka, quarantine }) {
        const flags = ["--admin", FREE_PORT];
        if (kafka) flags.push("--kafka", (await startCluster(this.t)).address);
        if (upstream) {
            const tls = upstream.startsWith("https:") && { cert: identity.cert, key: identity.key };
            const backend = await startUpstream(this.t, { tls });
            flags.push("--listen", FREE_PORT, "--upstream", backend.url);
        }
        if (quarantine) flags.push("--quarantine", join(this.folder, "quarantine"));
        return flags;
    }

    /** The gate runs until the page ends, or starts another at one of its addresses. */
    async #startGate(command) {
        const { places, words } = await this.#readGateCommand(command);
        const gate = launch(PROFLINT, [...words, ...(await this.#standIns(places))], {
            cwd: this.folder,
            env: {},
        });
        let log = "";
        gate.stderr.on("data", (bytes) => {
            log += bytes;
        });
        // The mock cluster has no TLS or SASL, which is what such a file is there to set.
        const kafkaEvent = words.includes("--kafka-config") ? "started" : "kafka_ready";
        const ready = new RegExp(
            `^.*"event":"${places.kafka ? kafkaEvent : "listening"}".*\n`,
            "m",
        );
        await until(() => ready.test(log) || gate.exitCode !== null, "the gate to be ready");
        if (gate.exitCode !== null) return { code: (await gate.ended).code, output: log };

        gate.stop = async () => {
            gate.kill("SIGTERM");
            assert.equal((await inTime(gate.ended, "the gate to stop")).code, 0, log);
        };
        atEnd(this.t, gate.stop);
        const real = JSON.parse(/^.*"event":"(listening|started)".*/m.exec(log)[0]);
        const named = { listen: places.listen ?? "4041", admin: places.admin };
        for (const [key, address] of Object.entries(named)) {
            if (!address || !real[key]) continue;
            const name = address.includes(":") ? address : `127.0.0.1:${address}`;
            await this.#listeners.get(name)?.gate.stop();
            this.#listeners.set(name, { gate, port: real[key].split(":")[1] });
        }
        return { code: 0, output: log };
    }
}

/** Answers as net/http/pprof does. It hangs up on all else, so that curl fails. */
function goProgram() {
    const heaps = ["heap1.pb.gz", "heap2.pb.gz"];
    return ({ path, socket }) => {
        const [, kind, seconds] = /^\/debug\/pprof\/(heap|mutex)(\?seconds=\d+)?$/.exec(path) ?? [];
        const name = seconds ? `${kind}-delta.pb.gz` : kind === "heap" && heaps.shift();
        if (name) return { body: readFileSync(join(examples, name)) };
        socket.destroy();
    };
}
