/** @file The gate on Kafka: what becomes of each record, and how the gate is set up. */

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
    assertClean,
    barePprof,
    newFolder,
    otlp,
    otlpJson,
    PROFLINT,
    pprof,
    RULES,
    run,
    send,
    totalIn,
    totalOf,
    until,
} from "./support/index.js";
import {
    BRISK,
    CODES,
    properties,
    readiness,
    startCluster,
    startKafkaGate,
    TOPIC_FLAGS,
    WATCHFUL,
} from "./support/kafka.js";
import {
    assertAsSent,
    assertDeadLetter,
    assertKept,
    assertMended,
    keysOf,
    withKey,
} from "./support/records.js";

const ENFORCE = ["--mode", "enforce", ...BRISK];
const SECRET = "s3cr3t-Zq9";

function fileOf(content) {
    const file = join(newFolder(), "kafka.properties");
    writeFileSync(file, content);
    return file;
}

/** OTLP of exactly that many bytes. */
function otlpOfSize(condition, size) {
    const padded = (length) => otlp({ condition, mark: "x".repeat(length) });
    return padded(2 * size - padded(size).length);
}

/** For a key, what was sent, forwarded and made a dead letter. None may be there twice. */
async function fatesIn(cluster) {
    const topics = await cluster.settled();
    for (const records of Object.values(topics))
        assert.deepEqual([...new Set(keysOf(records))], keysOf(records));
    const of = (key) => Object.values(topics).map((records) => withKey(records, key));
    return { ...topics, of };
}

function assertNotice(notice, source, outcome) {
    assert(notice, `${source} has no notice`);
    assert.equal(notice.value?.length ?? 0, 0);
    assert.deepEqual(
        ["omitted", "outcome", "source"].map((name) => notice.header(`proflint-${name}`)),
        ["record", outcome, source],
    );
    assert(notice.header("proflint-reason"));
}

describe("records", { concurrency: true }, () => {
    test("each kind of record has its fate", async (t) => {
        const cluster = await startCluster(t, { in: 3, out: 2, dead: 1 });
        const overrides = [
            { tenant: "team-watches", mode: "observe" },
            { tenant: "team-strict", mode: "reject", fail_closed: true },
        ];
        const flags = [...ENFORCE, "--max-body", "20K"];
        const gate = await startKafkaGate(t, cluster, flags, { config: { overrides } });
        const batch = ["healthy", "hopeless", "mendable"];
        const large = otlpOfSize("hopeless", 30_000);
        const produce = (values, options) =>
            cluster.produce(
                Object.entries(values).map(([key, value]) => ({ key, value })),
                options,
            );
        await produce(
            {
                empty: "",
                "": pprof("healthy"),
                bare: barePprof("healthy"),
                warning: pprof("warning"),
                text: "<html>502 Bad Gateway</html>",
                noise: Buffer.from(Array.from({ length: 999 }, (_, i) => (i * i * 31) >> 3)),
                "cut JSON": otlpJson("healthy").subarray(0, 20),
                "proto batch": otlp(...batch),
                "JSON batch": otlpJson(...batch),
                large,
            },
            { headers: ["twice=1", "twice=2", "empty=", "absent"], flags: ["-z", "lz4"] },
        );
        await produce({ tombstone: "" }, { flags: ["-Z"] });
        await produce(
            { watched: pprof("hopeless") },
            { partition: 1, headers: ["X-Scope-OrgID=team-watches"] },
        );
        await produce(
            { strict: pprof("mendable"), "strict large": large, "strict sound": otlp("healthy") },
            { partition: 2, headers: ["x-scope-orgid=team-strict"] },
        );
        await produce({ "mended again": pprof("mendable") }, { headers: ["proflint-mended=old"] });
        await produce({ "dead again": pprof("hopeless") }, { headers: ["proflint-reason=old"] });
        const fates = await fatesIn(cluster);

        const untouched = ["empty", "tombstone", "", "bare", "warning", "large", "watched"];
        for (const [sent, forwarded, dead] of [...untouched, "strict sound"].map(fates.of)) {
            assertAsSent(forwarded, sent);
            assert.equal(forwarded.partition, sent.partition % 2);
            assert(!dead, sent.key);
        }
        for (const [key, outcome, reason] of [
            ["text", "refused", "input/"],
            ["noise", "refused", "input/"],
            ["cut JSON", "refused", "input/"],
            ["dead again", "refused", RULES.hopeless],
            ["strict", "refused", RULES.mendable],
            ["strict large", "turned_away", "large"],
        ]) {
            const [sent, forwarded, dead] = fates.of(key);
            assertDeadLetter(dead, sent, outcome, reason, { hasReport: outcome === "refused" });
            assert(!forwarded, key);
        }
        const batches = ["proto batch", "JSON batch"].map(fates.of);
        for (const [sent, forwarded, dead] of batches) {
            assertKept(forwarded, sent, ["mended", "refused-profiles"]);
            assert.equal(forwarded.header("proflint-refused-profiles"), "1");
            assert.equal(forwarded.header("proflint-mended"), RULES.mendable);
            assert.equal(forwarded.value[0], sent.value[0]);
            assert.equal(totalIn({ route: "otlp" }, forwarded.value), 2 * totalOf());
            assertDeadLetter(dead, sent, "partial", RULES.hopeless);
        }
        await assertClean(batches.map(([, forwarded]) => forwarded.value));
        const [sent, mended] = fates.of("mended again");
        assertMended(mended, sent);

        const counts = { healthy: 6, faulty: 1, mended: 1, partial: 2, refused: 5, unchecked: 1 };
        for (const [outcome, count] of Object.entries({ ...counts, turned_away: 1 })) {
            const labels = { route: "record", outcome };
            assert.equal(await gate.metric("proflint_uploads_total", labels), count, outcome);
        }
        assert.equal(await gate.metric("proflint_kafka_dead_letters_total"), fates.dead.length);
        assert.equal(await gate.metric("proflint_kafka_partitions"), 3);
        await gate.logged(({ event, peer }) => event === "finding" && peer === "in/1/0");
        assert(!gate.stderr.includes("team-"), "a tenant is in the log");
    });

    test("a record too large to write takes the fullest form that fits", async (t) => {
        const cluster = await startCluster(t);
        const limit = 20_000;
        const lines = ["\ufeff# Saved on Windows", "", ` producer.message.max.bytes = ${limit} `];
        const file = fileOf([...lines, "consumer.auto.offset.reset=latest", ""].join("\r\n"));
        const gate = await startKafkaGate(t, cluster, [
            ...properties("auto.offset.reset=earliest"),
            ...["--kafka-config", file, ...ENFORCE],
        ]);
        /* librdkafka counts 36 bytes for a record's framing. */
        await cluster.produce([
            { key: "first", value: otlp("healthy") },
            { key: "whole", value: otlpOfSize("hopeless", limit - 9000) },
            { key: "terse", value: otlpOfSize("hopeless", limit - 500) },
            { key: "alone", value: otlpOfSize("hopeless", limit - 50) },
            { key: "grown", value: otlpOfSize("mendable", limit - 50) },
            { key: "giant", value: otlpOfSize("healthy", limit + 1) },
            { key: "last", value: otlp("healthy") },
        ]);
        const { sent, forwarded, dead } = await cluster.settled();
        assert.deepEqual(keysOf(forwarded), ["first", "last"]);
        assert.deepEqual(keysOf(dead), ["whole", "terse", "alone", "grown", "in/0/5"]);
        assertDeadLetter(dead[0], sent[1], "refused", RULES.hopeless);
        assertDeadLetter(dead[1], sent[2], "refused", RULES.hopeless, { hasReport: false });
        assertAsSent(dead[2], sent[3]);
        assertAsSent(dead[3], sent[4]);
        assertNotice(dead[4], "in/0/5", "declined");

        const grown = await gate.logged(({ source }) => source === "in/0/4");
        assert.deepEqual([grown.event, grown.outcome], ["dead_letter", "declined"]);
        assert.match(grown.reason, /too large/);
        assert.equal((await gate.logged("record_omitted")).source, "in/0/5");
        assert.equal(await gate.metric("proflint_kafka_omitted_records_total"), 1);
    });

    test("the broker's refusal costs the culprit only, and its other errors nobody", async (t) => {
        const cluster = await startCluster(t);
        const flags = [...ENFORCE, ...WATCHFUL, ...properties("producer.linger.ms=200")];
        const gate = await startKafkaGate(t, cluster, flags);
        const produce = (condition, ...keys) =>
            cluster.produce(keys.map((key) => ({ key, value: pprof(condition) })));

        await cluster.refuse("out", CODES.tooLarge);
        await produce("mendable", "mended");
        await cluster.allCommitted();

        /* While one write is on its way, the next gather. The last may miss their batch. */
        await cluster.stall("out");
        await produce("healthy", "ahead");
        await readiness(gate, 503, /write/);
        await produce("healthy", "before", "culprit", "after", "last");
        await until(async () => (await gate.metric("proflint_requests_in_flight")) === 5);
        await until(async () => (await gate.metric("proflint_queued_checks")) === 0);
        await cluster.refuse("out", CODES.invalidRecord, CODES.none, CODES.invalidRecord);
        await cluster.resume("out");
        await cluster.allCommitted();

        await cluster.refuse("dead", CODES.tooLarge, CODES.tooLarge, CODES.tooLarge);
        await produce("hopeless", "unwanted");
        await cluster.allCommitted();

        await cluster.refuse("out", CODES.notAuthorized, CODES.tooFewReplicas);
        await cluster.refuse("dead", CODES.notAuthorized);
        await produce("healthy", "patient", "behind");
        await produce("hopeless", "patient letter");

        const { sent, forwarded, dead } = await cluster.settled();
        const passed = ["ahead", "before", "after", "last", "patient", "behind"];
        assert.deepEqual(keysOf(forwarded), passed);
        for (const record of forwarded) assertAsSent(record, withKey(sent, record.key));
        assert.deepEqual(keysOf(dead), ["mended", "culprit", "in/0/6", "patient letter"]);
        assertDeadLetter(dead[0], sent[0], "declined", "too large");
        assertDeadLetter(dead[1], sent[3], "declined", "validate", { hasReport: false });
        assertNotice(dead[2], "in/0/6", "refused");
        assertDeadLetter(dead[3], sent.at(-1), "refused", RULES.hopeless);
        assert.equal(await gate.metric("proflint_requests_total", { ending: "declined" }), 2);
        assert((await gate.metric("proflint_kafka_retries_total")) >= 2);
    });

    test("a secret is in no log, page or worker, whatever librdkafka says", async (t) => {
        const cluster = await startCluster(t);
        /* librdkafka calls itself by client.id, so the password does come up. */
        const file = fileOf(`sasl.username=gate\nsasl.password=${SECRET}\nclient.id=${SECRET}\n`);
        const gate = await startKafkaGate(t, cluster, [
            ...["--kafka-config", file, "--connect-timeout", "500ms"],
            ...properties("security.protocol=SASL_PLAINTEXT", "sasl.mechanism=PLAIN", "debug=all"),
            ...properties(`ssl.key.password=${SECRET}-too`),
        ]);
        await gate.logged("kafka");
        await gate.logged(({ event, cause }) => event === "kafka_unready" && /SASL/.test(cause));
        const texts = gate
            .workers()
            .flatMap((pid) => ["cmdline", "environ"].map((f) => readFileSync(`/proc/${pid}/${f}`)));
        for (const path of ["/", "/readyz", "/metrics"])
            texts.push((await send(gate.admin, { path })).body);
        await gate.stop();
        for (const text of [gate.stderr, ...texts]) assert(!text.includes(SECRET), String(text));
    });

    test("a gate that cannot start does not join its group", async (t) => {
        const { address } = await startCluster(t);
        const flags = ["--kafka", address, ...TOPIC_FLAGS, ...properties("debug=consumer")];
        const { code, stderr } = await run(PROFLINT, ["gate", ...flags, "--admin", address]);
        assert.equal(code, 2, stderr);
        assert.match(stderr, /cannot listen/);
        assert.doesNotMatch(stderr, /subscribe to new|Joining group/);
    });

    test("a wrong setting is named, and its value is not", async (t) => {
        const { address } = await startCluster(t);
        const whole = ["--kafka", address, ...TOPIC_FLAGS];
        const withFile = (content) => [...whole, "--kafka-config", fileOf(content)];
        for (const [flags, complaint] of [
            [whole.slice(0, -2), /--dead-letter/],
            [[...whole.slice(0, -1), "in"], /topic/],
            [[...whole.slice(0, -1), "no spaces"], /--dead-letter/],
            [[...whole, "--upstream", `http://${address}`], /--upstream/],
            [withFile("group.id=other\n"), /group\.id differs from --group/],
            [withFile("bootstrap.servers=127.0.0.1:1\n"), /differs from --kafka/],
            [[...whole, "-X", `debug=broker,${SECRET}`], /debug/],
            [[...whole, "-X", SECRET], /NAME=VALUE/],
            [[...whole, "-X", `sasl.pasword=${SECRET}`], /sasl\.pasword/],
            [[...whole, "-X", `security.protocol=${SECRET}`], /security\.protocol/],
            [[...whole, "-X", "producer.request.required.acks=0"], /acks/],
            [[...whole, "-X", "enable.auto.offset.store=true"], /enable\.auto\.offset\.store/],
            [[...whole, "--kafka-config", "absent.properties"], /absent\.properties/],
            [withFile(`# A lost name\n${SECRET}\n`), /kafka\.properties\D+2/],
            [withFile(Buffer.from(`\ufeffacks=${SECRET}\r\n`, "utf16le")), /UTF-16|acks/],
        ]) {
            const { code, stderr } = await run(PROFLINT, ["gate", ...flags]);
            assert.equal(code, 2, stderr);
            assert.match(stderr, complaint);
            assert(!stderr.includes(SECRET), stderr);
        }
    });
});
