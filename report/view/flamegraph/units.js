/** @file Numbers for people, the same in every locale. */

/** @import { SampleType } from "./profile.js" */

/** @type {Record<SampleType["scale"], [suffix: string, size: number][]>} Smallest first. */
const SCALES = {
    time: [
        [" ns", 1],
        [" µs", 1e3],
        [" ms", 1e6],
        [" s", 1e9],
        [" h", 3600e9],
    ],
    memory: ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"].map((name, i) => [
        ` ${name}`,
        1024 ** i,
    ]),
    number: ["", "k", "M", "G", "T", "P", "E"].map((name, i) => [name, 1000 ** i]),
};

/**
 * Up to two decimals.
 * @param {number} value
 */
function rounded(value) {
    return Number(value.toFixed(2));
}

/**
 * @param {string} number
 * @param {string} unit
 */
function withUnit(number, unit) {
    return unit === "" || unit === "count" ? number : `${number} ${unit}`;
}

/**
 * Such as "1.5 GiB".
 * @param {number} value
 * @param {SampleType} type
 */
export function formatAmount(value, { scale, factor, unit }) {
    const step = SCALES[scale].findLast(([, size]) => Math.abs(value * factor) >= size);
    if (!step) return "0";
    const amount = `${rounded((value * factor) / step[1])}${step[0]}`;
    return scale === "number" ? withUnit(amount, unit) : amount;
}

/**
 * Such as "1,610,612,736 bytes".
 * @param {bigint} value
 * @param {string} unit
 */
export function formatExact(value, unit) {
    return withUnit(value.toLocaleString("en-US"), unit);
}

/**
 * Such as "1,024 frames".
 * @param {number} count
 * @param {string} one
 * @param {string} many
 */
export function formatCount(count, one, many = `${one}s`) {
    return `${count.toLocaleString("en-US")} ${count === 1 ? one : many}`;
}

/** @param {number} fraction */
export function formatShare(fraction) {
    const percent = rounded(100 * fraction);
    return percent === 0 && fraction !== 0 ? "~0%" : `${percent}%`;
}
