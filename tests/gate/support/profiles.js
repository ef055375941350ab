/**
 * @file Small CPU profiles in pprof and OTLP, each in one of four conditions. Their options are
 * `mark`, a text that can be found again in the bytes, `samples`, `service` (OTLP only) and `time`
 * in nanoseconds.
 */

import { gzipSync } from "node:zlib";
import { field, fixed64Field, message, packed } from "./wire.js";

/** The one rule that each condition breaks. "warning" has no error, and can be mended. */
export const RULES = {
    mendable: "index/dangling-location",
    hopeless: "sample/value-count",
    warning: "time/bad-duration",
};

const PERIOD = 10_000_000;
const NAMES = ["main.main", "main.serve", "main.parse", "main.encode", "main.query", "main.hash"];
const count = (length) => Array.from({ length }, (_, i) => i);

/** Every sample has a stack of its own: the digits of its number, over main.main. */
function stackOf(sample, condition) {
    const stack = [...sample.toString(NAMES.length - 1)].map((digit) => Number(digit) + 2);
    return [...(condition === "mendable" && sample === 1 ? [999] : []), ...stack, 1];
}

const lately = () => BigInt(Date.now() - 10_000) * 1_000_000n;

/** The fault is the time of the end, where the duration belongs. */
const durationOf = (condition, time) => (condition === "warning" ? time : 0n) + 10_000_000_000n;

/** The sum of the column cpu/nanoseconds. */
export const totalOf = (samples = 12) => (PERIOD * samples * (samples + 1)) / 2;

/** A pprof without gzip. `types` are the name and unit of each of its two columns. */
export function barePprof(condition = "healthy", options = {}) {
    const { mark = "unmarked", samples = 12, time = lately() } = options;
    const { types = ["samples", "count", "cpu", "nanoseconds"] } = options;
    const strings = ["", ...types, "/srv/shop", "main.go", mark, ...NAMES];
    const values = (i) =>
        [i + 1, (i + 1) * PERIOD].concat(condition === "hopeless" && i % 2 ? 7 : []);
    return message({
        1: [message({ 1: 1, 2: 2 }), message({ 1: 3, 2: 4 })],
        2: count(samples).map((i) =>
            message({ 1: packed(stackOf(i, condition)), 2: packed(values(i)) }),
        ),
        3: message({ 1: 1, 2: 0x400000, 3: 0x800000, 5: 5, 7: 1 }),
        4: NAMES.map((_, i) =>
            message({ 1: i + 1, 2: 1, 3: 0x401000 + 64 * i, 4: message({ 1: i + 1, 2: 10 + i }) }),
        ),
        5: NAMES.map((_, i) => message({ 1: i + 1, 2: 8 + i, 3: 8 + i, 4: 6 })),
        6: strings,
        9: time,
        10: durationOf(condition, time),
        11: message({ 1: 3, 2: 4 }),
        12: PERIOD,
        13: 7,
    });
}

/** A pprof as agents send it. `condition` is "healthy", "mendable", "hopeless" or "warning". */
export const pprof = (condition, options) => gzipSync(barePprof(condition, options));

/**
 * An OTLP request as the object of its JSON, with one resource and one profile for each item. An
 * item is a condition, or options with a `condition`.
 */
export function otlpObject(...items) {
    const stackTable = [{}];
    const resourceProfiles = items.map((item) => {
        const options = typeof item === "string" ? { condition: item } : item;
        const { condition, mark = "unmarked", service = "shop", samples = 12 } = options;
        const { time = lately() } = options;
        const sampleOf = (i) => ({
            stackIndex: stackTable.push({ locationIndices: stackOf(i, condition) }) - 1,
            values: [String((i + 1) * PERIOD)],
            ...(condition === "hopeless" && { timestampsUnixNano: [`${time}`, `${time + 1n}`] }),
        });
        const profile = {
            sampleType: { typeStrindex: 1, unitStrindex: 2 },
            samples: count(samples).map(sampleOf),
            timeUnixNano: String(time),
            durationNano: String(durationOf(condition, time)),
            periodType: { typeStrindex: 1, unitStrindex: 2 },
            period: String(PERIOD),
        };
        const attributes = Object.entries({ "service.name": service, "service.instance.id": mark });
        return {
            resource: {
                attributes: attributes.map(([key, text]) => ({
                    key,
                    value: { stringValue: text },
                })),
            },
            scopeProfiles: [{ scope: { name: "tests" }, profiles: [profile] }],
        };
    });
    const dictionary = {
        mappingTable: [{}, { memoryStart: "4194304", memoryLimit: "8388608", filenameStrindex: 3 }],
        locationTable: [
            {},
            ...NAMES.map((_, i) => ({
                mappingIndex: 1,
                address: String(0x401000 + 64 * i),
                lines: [{ functionIndex: i + 1, line: String(10 + i) }],
            })),
        ],
        functionTable: [{}, ...NAMES.map((_, i) => ({ nameStrindex: 5 + i, filenameStrindex: 4 }))],
        linkTable: [{}],
        stringTable: ["", "cpu", "nanoseconds", "/srv/shop", "main.go", ...NAMES],
        attributeTable: [{}],
        stackTable,
    };
    return { resourceProfiles, dictionary };
}

/* By JSON key: a field's number and, where its JSON type does not tell, how it is written. */
const integer = (number, text) => field(number, BigInt(text));
const integers = (number, list) => field(number, packed(list));
const times = (number, list) => Buffer.concat([list].flat().map((at) => fixed64Field(number, at)));
const OTLP_FIELDS = {
    resourceProfiles: [1],
    resource: [1],
    attributes: [1],
    key: [1],
    value: [2],
    stringValue: [1],
    scopeProfiles: [2],
    scope: [1],
    name: [1],
    profiles: [2],
    sampleType: [1],
    typeStrindex: [1],
    unitStrindex: [2],
    samples: [2],
    stackIndex: [1],
    values: [4, integers],
    timestampsUnixNano: [5, times],
    timeUnixNano: [3, times],
    durationNano: [4, integer],
    periodType: [5],
    period: [6, integer],
    dictionary: [2],
    mappingTable: [1],
    memoryStart: [1, integer],
    memoryLimit: [2, integer],
    filenameStrindex: [4],
    locationTable: [2],
    mappingIndex: [1],
    address: [2, integer],
    lines: [3],
    functionIndex: [1],
    line: [2, integer],
    functionTable: [3],
    nameStrindex: [1],
    linkTable: [4],
    stringTable: [5],
    attributeTable: [6],
    stackTable: [7],
    locationIndices: [1, integers],
};

function encodeOtlp(value) {
    if (Array.isArray(value)) return value.map(encodeOtlp);
    if (typeof value !== "object") return value;
    const fields = Object.entries(value).map(([key, member]) => {
        const isOfFunction = key === "filenameStrindex" && "nameStrindex" in value;
        const [number, write] = isOfFunction ? [3] : OTLP_FIELDS[key];
        return write ? write(number, member) : field(number, encodeOtlp(member));
    });
    return Buffer.concat(fields);
}

/** The same request in protobuf, and as JSON text. */
export const otlp = (...items) => encodeOtlp(otlpObject(...items));
export const otlpJson = (...items) => Buffer.from(JSON.stringify(otlpObject(...items)));
