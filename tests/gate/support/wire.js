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

class Reader {
    at = 0;

    constructor(bytes) {
        this.bytes = bytes;
    }

    get isDone() {
        return this.at === this.bytes.length;
    }

    varint() {
        for (let value = 0, scale = 1; ; scale *= 128) {
            const byte = this.bytes.readUInt8(this.at++);
            value += (byte & 127) * scale;
            if (byte < 128) return value;
        }
    }

    value(type) {
        if (type === 0) return this.varint();
        const size = type === 2 ? this.varint() : { 1: 8, 5: 4 }[type];
        this.at += size;
        assert(this.at <= this.bytes.length, "a field runs past its message");
        return this.bytes.subarray(this.at - size, this.at);
    }
}

/** The values of a field: a varint as a number, and any other as a Buffer. */
export function valuesOf(bytes, number) {
    const values = [];
    for (const reader = new Reader(bytes); !reader.isDone; ) {
        const tag = reader.varint();
        const value = reader.value(tag & 7);
        if (tag >> 3 === number) values.push(value);
    }
    return values;
}

/** The numbers in such a value of a repeated field, packed or not. */
export function unpacked(value) {
    if (typeof value === "number") return [value];
    const numbers = [];
    for (const reader = new Reader(value); !reader.isDone; ) numbers.push(reader.varint());
    return numbers;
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
