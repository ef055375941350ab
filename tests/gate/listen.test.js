/** @file `proflint listen`: each route, a command's life, and Pyroscope's real SDK. */

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { grpc, openChannel } from "./support/grpc.js";
import {
    answerOf,
    atEnd,
    FORMS,
    headOf,
    ingestPath,
    inTime,
    launch,
    messageOf,
    multipart,
    newFolder,
    openSocket,
    PATHS,
    RULES,
    run,
    send,
    until,
} from "./support/index.js";

const { PROFLINT } = process.env;
const NOTHING = Buffer.alloc(0);
const GARBLED = Buffer.from("\x1f\x8bno gzip", "latin1");
const linesOf = (text) => String(text).split("\n").filter(Boolean).map(JSON.parse);

/** Has `url`, `port`, what was printed so far as `stdout` and `stderr`, and end(signal). */
async function startListen(t, args = [], options = {}) {
    const child = launch(PROFLINT, ["listen", "127.0.0.1:0", "--no-config", ...args], options);
    const self = { stdout: "", stderr: "" };
    self.end = async (signal) => {
        if (signal) child.kill(signal);
        const { code } = await inTime(child.ended, "listen to end");
        assert.doesNotMatch(self.stderr, /Sanitizer|runtime error/);
        return code;
    };
    atEnd(t, () => self.end("SIGTERM"));
    for (const name of ["stdout", "stderr"]) {
        child[name].on("data", (text) => {
            self[name] += text;
        });
    }
    [self.url, self.port] = await until(() => self.stderr.match(/http:\/\/127\.0\.0\.1:(\d+)/));
    return self;
}

function expecting(expectations) {
    const file = join(newFolder(), "expect.json");
    writeFileSync(file, JSON.stringify(expectations));
    return ["--expect", file];
}

/* ---- Routes ---------------------------------------------------------------------------------- */

function assertSuccess(form, request, reply) {
    assert(answerOf(form, request, reply).ok);
    const type = request.headers["content-type"];
    const body = form.protocol === "grpc" ? "\0".repeat(5) : type.endsWith("json") ? "{}" : "";
    assert.equal(String(reply.body), body);
    if (form.route !== "ingest") assert.equal(reply.headers["content-type"], type);
}

test("every route is answered, reported at once, and saved for validate", async (t) => {
    const folder = newFolder();
    writeFileSync(join(folder, "000001-notes.txt"), "an earlier run's");
    const listen = await startListen(t, ["--format", "json", "--save", folder]);
    let count = 0;
    for (const form of Object.values(FORMS)) {
        for (const version of form.protocol === "grpc" ? [2] : [1, 2]) {
            const request = form.request("healthy", form.encodings[version - 2]);
            assertSuccess(form, request, await send(listen, request, { version }));
            count++;
            await until(() => listen.stdout.split("\n").length > count);
        }
    }
    assert.equal(await listen.end("SIGINT"), 0, listen.stderr);
    assert.match(listen.stderr, new RegExp(`${count} profiles: ${count} ok, 0 failed`));

    const reports = linesOf(listen.stdout);
    assert.equal(reports[0].input, join(folder, "000002-shop.pb.gz"));
    const again = await run(PROFLINT, ["validate", folder, "--format", "json", "--no-config"]);
    const gist = ({ input, format, ok, findings }) => ({ input, format, ok, findings });
    assert.deepEqual(linesOf(again.stdout).map(gist), reports.map(gist));
});

test("what a backend would refuse is refused in its protocol", async (t) => {
    const args = ["--format", "json", "--target", "pyroscope", "--max-body", "64K"];
    const listen = await startListen(t, args);
    for (const form of Object.values(FORMS)) {
        const sent = form.request(form.route === "otlp" ? "mendable" : { profile: GARBLED });
        const { ok, status, code, message } = answerOf(form, sent, await send(listen, sent));
        assert(!ok, sent.path);
        assert.equal(status, { grpc: 200, ingest: 422 }[form.protocol] ?? 400);
        assert([3, "invalid_argument"].includes(code));
        assert.match(message, /^[a-z]+\/[a-z-]+/);
    }
    const raw = FORMS.ingestRaw.request();
    const statusOf = async (request) => (await send(listen, request)).status;
    assert.equal(await statusOf({ ...raw, path: "/ingest?format=pprof" }), 400);
    assert.equal(await statusOf({ ...raw, path: PATHS.otlp }), 415);
    assert.equal(await statusOf({ ...raw, body: Buffer.alloc(65537) }), 413);
    assert.equal(
        await statusOf({ path: ingestPath(), ...multipart([{ name: "x", content: "y" }]) }),
        200,
    );
    assert.equal(await listen.end("SIGTERM"), 1);
    assert.equal(linesOf(listen.stdout).length, Object.keys(FORMS).length + 4);
    assert(linesOf(listen.stdout).every(({ ok }) => !ok));
});

test("what cannot be checked is taken, named, and no pass", async (t) => {
    const listen = await startListen(t, ["--count", "1", "--client-timeout", "1s"]);
    const stalled = await openSocket(t, listen);
    stalled.write(headOf(FORMS.ingestRaw.request()));
    await stalled.receive(/^HTTP\/1.1 408/);
    assert.equal(await listen.end("SIGTERM"), 1);
    assert.match(listen.stderr, /was lost.*--client-timeout\n.*no upload arrived/);

    const other = await startListen(t, ["--count", "1", ...expecting({ types: "cpu" })]);
    const headers = { "content-type": "application/x-protobuf" };
    for (const [path, body, status] of [
        [ingestPath("shop", "&format=jfr"), "FLR\0", 200],
        [ingestPath(), "main;work 3\n", 200],
        [PATHS.otlp, "", 200],
        ["/v1/traces", "", 200],
        ["/ready", undefined, 200],
        ["/profiles", "?", 404],
    ])
        assert.equal((await send(other, { path, headers, body })).status, status, path);
    const channel = openChannel(t, other);
    const metrics = "/opentelemetry.proto.collector.metrics.v1.MetricsService/Export";
    for (const path of [PATHS.writeArrow, metrics])
        assert.equal((await channel.call(path, NOTHING)).code, grpc.status.OK);
    assert.equal((await channel.call("/a.Service/B", NOTHING)).code, grpc.status.UNIMPLEMENTED);
    const call = channel.stream(PATHS.write).resume();
    call.write(Buffer.from("\n\x01x"));
    const status = await inTime(new Promise((resolve) => call.on("status", resolve)), "a status");
    assert.equal(status.code, grpc.status.OK);

    assert.equal(await other.end("SIGTERM"), 1);
    const named = [...other.stderr.matchAll(/does not count: it is (.*)/g)].map((m) => m[1]);
    assert.deepEqual(named, ["JFR", "folded text", "empty", "Arrow", "Arrow"]);
    assert.match(other.stderr, /POST \/profiles is no upload/);
    assert.match(other.stderr, /no upload could be checked, of the 5 that arrived/);
});

test("a fault of the envelope is saved with it, under a safe name and with no secret", async (t) => {
    const folder = join(newFolder(), "new");
    const listen = await startListen(t, ["--count", "1", "--save", folder]);
    const { body } = FORMS.ingestRaw.request();
    const headers = { authorization: "Bearer hush" };
    await send(listen, { path: "/ingest?name=..%2Fshop&token=hush", headers, body });
    assert.equal(await listen.end(), 1);
    const saved = readFileSync(join(folder, "000001-___shop.upload.http"));
    assert(saved.includes(body) && !saved.includes("hush"));
    const again = await run(PROFLINT, ["validate", folder, "--no-config"]);
    for (const { stdout } of [listen, again]) assert(stdout.includes("upload/format-parameter"));
});

test("--count ends the run, and --fail-on decides it", async (t) => {
    const listen = await startListen(t, ["--count", "1", "--fail-on", "warning"]);
    const batch = messageOf(FORMS.pushGrpc.request(["healthy", "warning"]));
    assert.equal((await openChannel(t, listen).call(PATHS.push, batch)).code, grpc.status.OK);
    assert.equal(await listen.end(), 1);
    assert(listen.stdout.includes(`warning[${RULES.warning}]`));
    assert.match(listen.stdout, /upload 1, profile 2 \(shop\)[\s\S]*2 profiles: 1 ok, 1 failed/);
});

/* ---- A command ------------------------------------------------------------------------------- */

/** Arguments that run `script` in sh, where `upload` sends a healthy profile and prints the status. */
function shell(script) {
    const file = join(newFolder(), "cpu.pb.gz");
    const { path, body } = FORMS.ingestRaw.request();
    writeFileSync(file, body);
    const curl = `curl -s --noproxy '*' -w 'status %{http_code}\\n' --data-binary "@$0"`;
    return ["--", "sh", "-c", `upload() { ${curl} "$PROFLINT_URL${path}"; }; ${script}`, file];
}

test("a command gets the address, and its output stays out of the report", async (t) => {
    const listen = await startListen(t, ["--format", "sarif", ...shell("env; upload")]);
    assert.equal(await listen.end(), 0, listen.stderr);
    assert(JSON.parse(listen.stdout).runs[0].invocations[0].executionSuccessful);
    for (const line of [
        `PYROSCOPE_SERVER_ADDRESS=${listen.url}`,
        `PYROSCOPE_ADHOC_SERVER_ADDRESS=${listen.url}`,
        `OTEL_EXPORTER_OTLP_ENDPOINT=${listen.url}`,
        `OTEL_EXPORTER_OTLP_PROFILES_ENDPOINT=${listen.url}${PATHS.otlp}`,
        "status 200",
    ])
        assert(listen.stderr.includes(`${line}\n`), line);
});

test("a command that fails, sends too little or cannot start fails the run", async (t) => {
    const args = ["--format", "junit", "--count", "2", ...shell("upload; exit 3")];
    const listen = await startListen(t, args);
    assert.equal(await listen.end(), 1);
    assert.match(listen.stdout, /exited with status 3[\s\S]*only 1 of 2 uploads/);

    const missing = await startListen(t, ["--", "./no such; program"]);
    assert.equal(await missing.end(), 2);
    assert.match(missing.stderr, /cannot run \.\/no such; program/);
});

test("the command's group is ended, and what it sends meanwhile is checked", async (t) => {
    const script = "trap 'upload; exit 9' TERM; sleep 300 & echo child $!; wait";
    const listen = await startListen(t, shell(script));
    const [, child] = await until(() => listen.stdout.match(/child (\d+)\n/));
    assert.equal(await listen.end("SIGTERM"), 0, listen.stderr);
    assert.match(listen.stdout, /status 200[\s\S]*1 profile: 1 ok/);
    assert.throws(() => process.kill(Number(child), 0), { code: "ESRCH" });
});

test("a command that ignores SIGTERM is killed, and --timeout ends a run", async (t) => {
    const script = "trap '' TERM; echo ready; sleep 300";
    const listen = await startListen(t, ["--drain-timeout", "50ms", ...shell(script)]);
    await until(() => listen.stdout.includes("ready"));
    assert.equal(await listen.end("SIGINT"), 1);
    assert.match(listen.stderr, /the command is killed/);

    const idle = await startListen(t, ["--timeout", "0.05", "--", "sleep", "300"]);
    assert.equal(await idle.end(), 1);
    assert.match(idle.stderr, /--timeout has passed\n.*no upload arrived\n$/);
});

/* ---- Pyroscope's SDK ------------------------------------------------------------------------- */

const skip = Number.parseInt(process.versions.node, 10) < 20 && "the SDK needs Node.js 20";

/** The reports on agent.js, which sends a wall and a heap profile. */
async function profileAgent(t, ...sections) {
    const agent = fileURLToPath(new URL("support/agent.js", import.meta.url));
    const profiles = [{ for: "inuse_space" }, ...sections];
    const args = [...expecting({ profiles }), "--format", "json", "--target", "pyroscope"];
    const listen = await startListen(t, [...args, "--", process.execPath, agent], {
        env: { PATH: process.env.PATH },
    });
    const code = await listen.end();
    const findings = linesOf(listen.stdout).flatMap((report) => report.findings ?? []);
    return { code, findings, printed: listen.stdout };
}

const hot = (name) => ({ for: "wall", stacks: [{ match: name, min_share: "20%" }] });

test("the SDK's profiles meet an expectation of the hot function", { skip }, async (t) => {
    const { code, findings } = await profileAgent(t, hot("hashOrders"));
    assert.equal(code, 0, JSON.stringify(findings));
});

test("a wrong expectation fails, and says what was there", { skip }, async (t) => {
    const { code, findings, printed } = await profileAgent(t, hot("sortOrders"), { for: "delay" });
    assert.equal(code, 1);
    assert.match(printed, /"expect\/stack".*sortOrders.*found 0%.*hashOrders/);
    assert.equal(findings.at(-1).rule, "expect/unapplied");
    assert.match(findings.at(-1).message, /delay/);
});
