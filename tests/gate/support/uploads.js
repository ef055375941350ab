/**
 * @file Uploads in every form that the gate checks, as requests for send(), and the way back to
 * their profiles.
 *
 * An item is a condition of profiles.js, or that file's options with a `condition`. For a pprof it
 * may also have `profile` (bytes to send instead), `labels`, and for Parca `executableInfo`.
 */

import assert from "node:assert/strict";
import { otlp, otlpJson, pprof } from "./profiles.js";
import { compress, expand, grpcFrame, grpcMessage, message, valuesAt } from "./wire.js";

export const PATHS = {
    push: "/push.v1.PusherService/Push",
    otlp: "/v1development/profiles",
    export: "/opentelemetry.proto.collector.profiles.v1development.ProfilesService/Export",
    writeRaw: "/parca.profilestore.v1alpha1.ProfileStoreService/WriteRaw",
    writeRawJson: "/api/profiles/writeraw",
    write: "/parca.profilestore.v1alpha1.ProfileStoreService/Write",
    writeArrow: "/parca.profilestore.v1alpha1.ProfileStoreService/WriteArrow",
};
const BOUNDARY = "5f1c0a7e9b3d4268a1c7e5f09b2d8c64";

function seriesOf(item) {
    const options = typeof item === "string" ? { condition: item } : item;
    const { condition, service = "shop", executableInfo = [] } = options;
    const { labels = { __name__: "process_cpu", service_name: service } } = options;
    return {
        service,
        labels: Object.entries(labels).map(([name, value]) => ({ name, value })),
        profile: options.profile ?? pprof(condition, options),
        executableInfo,
    };
}

/** `parts` are {name, content}, with `filename: null` for one that is no file. */
export function multipart(parts) {
    const pieces = parts.flatMap(({ name, filename = name, content }) => [
        `--${BOUNDARY}\r\nContent-Disposition: form-data; name="${name}"`,
        filename === null ? "" : `; filename="${filename}"`,
        "\r\nContent-Type: application/octet-stream\r\n\r\n",
        content,
        "\r\n",
    ]);
    return {
        headers: { "content-type": `multipart/form-data; boundary=${BOUNDARY}` },
        body: Buffer.concat([...pieces, `--${BOUNDARY}--\r\n`].map((piece) => Buffer.from(piece))),
    };
}

/** The content of each file part of a request, by name. */
export function partsOf({ headers, body }) {
    const boundary = headers["content-type"].match(/boundary="?([^";]+)/)[1];
    const pieces = `\r\n${body.toString("latin1")}`.split(`\r\n--${boundary}`);
    assert.match(pieces.at(-1), /^--/);
    const parts = {};
    for (const piece of pieces.slice(1, -1)) {
        const end = piece.indexOf("\r\n\r\n");
        const head = piece.slice(0, end);
        if (/; filename="[^"]/.test(head))
            parts[head.match(/; name="(.*?)"/)[1]] = Buffer.from(piece.slice(end + 4), "latin1");
    }
    return parts;
}

export function ingestPath(service = "shop", more = "") {
    const now = Math.floor(Date.now() / 1000);
    const name = encodeURIComponent(`${service}{env=test}`);
    return `/ingest?name=${name}&from=${now - 10}&until=${now}&spyName=gospy${more}`;
}

const pair = ({ name, value }) => message({ 1: name, 2: value });
const json = (value) => Buffer.from(JSON.stringify(value));
const executable = ({ elfType, loadSegment: { offset, vaddr } }) =>
    message({ 1: elfType, 2: message({ 1: BigInt(offset), 2: BigInt(vaddr) }) });

export function pushMessage(...items) {
    const series = ({ labels, profile }) =>
        message({ 1: labels.map(pair), 2: message({ 1: profile }) });
    return message({ 1: items.map(seriesOf).map(series) });
}

export function writeRawMessage(...items) {
    const series = ({ labels, profile, executableInfo }) =>
        message({
            1: message({ 1: labels.map(pair) }),
            2: message({ 1: profile, 2: executableInfo.map(executable) }),
        });
    return message({ 2: items.map(seriesOf).map(series), 3: 1 });
}

function pushJson(...items) {
    const series = ({ labels, profile }) => ({
        labels,
        samples: [{ rawProfile: profile.toString("base64") }],
    });
    return json({ series: items.map(seriesOf).map(series) });
}

function writeRawJson(...items) {
    const series = ({ labels, profile, executableInfo }) => ({
        labels: { labels },
        samples: [{ rawProfile: profile.toString("base64"), executableInfo }],
    });
    return json({ series: items.map(seriesOf).map(series), normalized: true });
}

/** A request's message, without the transport's compression or gRPC's frame. */
export function messageOf({ headers, body }) {
    return headers["content-type"].startsWith("application/grpc")
        ? grpcMessage(body, headers["grpc-encoding"])
        : expand(body, headers["content-encoding"]);
}

export function grpcRequest(path, bytes, encoding) {
    const headers = { "content-type": "application/grpc", te: "trailers" };
    if (encoding) headers["grpc-encoding"] = encoding;
    return { path, headers, body: grpcFrame(bytes, encoding) };
}

function httpRequest(path, type, bytes, encoding) {
    const headers = { "content-type": type, ...(encoding && { "content-encoding": encoding }) };
    return { path, headers, body: compress(bytes, encoding) };
}

const inPush = (bytes) => valuesAt(bytes, 1, 2, 1);
const inWriteRaw = (bytes) => valuesAt(bytes, 2, 2, 1);
const inOtlp = (bytes) => [bytes];
const inJson = (bytes) =>
    JSON.parse(bytes)
        .series.flatMap((series) => series.samples ?? [])
        .map((sample) => Buffer.from(sample.rawProfile, "base64"));

function form(route, protocol, path, type, encode, takeApart) {
    return {
        route,
        protocol,
        encodings: route === "push" || type.endsWith("json") ? ["gzip"] : ["gzip", "zstd"],
        request(items = "healthy", encoding = undefined) {
            const bytes = encode(...[items].flat());
            return protocol === "grpc"
                ? grpcRequest(path, bytes, encoding)
                : httpRequest(path, type, bytes, encoding);
        },
        profilesOf: (request) => takeApart(messageOf(request)),
    };
}

const INGEST = { route: "ingest", protocol: "ingest", encodings: [] };
const [JSON_TYPE, GRPC] = ["application/json", "application/grpc"];

/**
 * Each has request(items, encoding), which takes an item or but for /ingest a list of them, and
 * profilesOf(request). `encodings` are the transport's that a backend takes there.
 */
export const FORMS = {
    ingestRaw: {
        ...INGEST,
        request(item = "healthy") {
            const { service, profile } = seriesOf(item);
            const path = ingestPath(service, "&format=pprof");
            return httpRequest(path, "application/octet-stream", profile);
        },
        profilesOf: ({ body }) => [body],
    },
    ingestForm: {
        ...INGEST,
        request(item = "healthy") {
            const { service, profile } = seriesOf(item);
            const parts = [{ name: "profile", filename: "profile.pprof", content: profile }];
            return { path: ingestPath(service), ...multipart(parts) };
        },
        profilesOf: (request) => [partsOf(request).profile],
    },
    pushProto: form("push", "connect", PATHS.push, "application/proto", pushMessage, inPush),
    pushJson: form("push", "connect", PATHS.push, JSON_TYPE, pushJson, inJson),
    pushGrpc: form("push", "grpc", PATHS.push, GRPC, pushMessage, inPush),
    otlpProto: form("otlp", "status", PATHS.otlp, "application/x-protobuf", otlp, inOtlp),
    otlpJson: form("otlp", "status", PATHS.otlp, JSON_TYPE, otlpJson, inOtlp),
    otlpGrpc: form("otlp", "grpc", PATHS.export, GRPC, otlp, inOtlp),
    writeRawGrpc: form("write_raw", "grpc", PATHS.writeRaw, GRPC, writeRawMessage, inWriteRaw),
    writeRawJson: form("write_raw", "status", PATHS.writeRawJson, JSON_TYPE, writeRawJson, inJson),
};

/** A reply as its client reads it: {ok, status, code, message}. It asserts the protocol's form. */
export function answerOf({ protocol }, request, { status, headers, body, trailers }) {
    if (protocol === "grpc") {
        assert.equal(status, 200);
        assert.match(headers["content-type"], /^application\/grpc/);
        const fields = { ...headers, ...trailers };
        const code = Number(fields["grpc-status"]);
        assert(Number.isInteger(code), "a gRPC reply has no status");
        const text = decodeURIComponent(fields["grpc-message"] ?? "");
        return { ok: code === 0, status, code, message: text };
    }
    if (status === 200) return { ok: true, status };
    const type = protocol === "status" ? request.headers["content-type"] : JSON_TYPE;
    assert.equal(headers["content-type"], type);
    if (type === JSON_TYPE) return { ok: false, status, ...JSON.parse(body) };
    return { ok: false, status, code: valuesAt(body, 1)[0], message: String(valuesAt(body, 2)) };
}
