/** @file Protobuf's wire format, gRPC's frames and compression, as far as the tests need them. */

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { gunzipSync, gzipSync } from "node:zlib";

function varint(value) {
    const bytes = [];
    let rest = BigInt.asUintN(64, BigInt(value));
    for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
    return Buffer.from([...bytes, Number(rest)]);
}

/** A number or bigint is a varint, a string or Buffer has a length, and an array repeats. */
export function field(number, value) {
    if (value === undefined) return Buffer.alloc(0);
    if (Array.isArray(value)) return Buffer.concat(value.map((each) => field(number, each)));
    if (typeof value === "number" || typeof value === "bigint")
        return Buffer.concat([varint(number << 3), varint(value)]);
    const bytes = Buffer.from(value);
    return Buffer.concat([varint((number << 3) | 2), varint(bytes.length), bytes]);
}

export function fixed64Field(number, value) {
    const bytes = Buffer.alloc(8);
    bytes.writeBigUInt64LE(BigInt(value));
    return Buffer.concat([varint((number << 3) | 1), bytes]);
}

export const packed = (values) => Buffer.concat(values.map(varint));

/** A message from its fields by number, such as {1: "name", 2: [3, 4]}. */
export function message(fields) {
    return Buffer.concat(Object.entries(fields).map(([number, value]) => field(number, value)));
}

/** The values of a field: a varint as a number, and any other as a Buffer. */
export function valuesOf(bytes, number) {
    let at = 0;
    const takeVarint = () => {
        let value = 0;
        for (let scale = 1, isLast = false; !isLast; scale *= 128, at++) {
            value += (bytes.readUInt8(at) & 127) * scale;
            isLast = bytes[at] < 128;
        }
        return value;
    };
    const take = (size) => {
        at += size;
        assert(at <= bytes.length, "a field runs past its message");
        return bytes.subarray(at - size, at);
    };
    const takers = {
        0: takeVarint,
        1: () => take(8),
        2: () => take(takeVarint()),
        5: () => take(4),
    };
    const values = [];
    while (at < bytes.length) {
        const tag = takeVarint();
        const value = takers[tag & 7]();
        if (tag >> 3 === number) values.push(value);
    }
    return values;
}

/** The values at the end of a path of field numbers. */
export function valuesAt(bytes, ...path) {
    return path.reduce((found, number) => found.flatMap((each) => valuesOf(each, number)), [bytes]);
}

const zstd = (flags, input) => execFileSync("zstd", [flags], { input, maxBuffer: 1 << 30 });

/** `encoding` is "gzip", "zstd", or nothing. */
export function compress(bytes, encoding) {
    return encoding === "gzip" ? gzipSync(bytes) : encoding === "zstd" ? zstd("-qc", bytes) : bytes;
}

export function expand(bytes, encoding) {
    if (encoding === "gzip") return gunzipSync(bytes);
    if (encoding === "zstd") return zstd("-qdc", bytes);
    assert(!encoding || encoding === "identity", `unknown encoding ${encoding}`);
    return bytes;
}

export function grpcFrame(bytes, encoding) {
    const content = compress(bytes, encoding);
    const head = Buffer.from([encoding ? 1 : 0, 0, 0, 0, 0]);
    head.writeUInt32BE(content.length, 1);
    return Buffer.concat([head, content]);
}

/** The one message of a gRPC body. */
export function grpcMessage(body, encoding) {
    assert.equal(body.readUInt32BE(1), body.length - 5);
    assert(body[0] === 0 || encoding, "a message is compressed, and no header says how");
    return expand(body.subarray(5), body[0] === 1 ? encoding : undefined);
}
