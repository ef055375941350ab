/** @file The profile as data.c writes it into the page. */

import { byId } from "./dom.js";

/** @typedef {number | string} Exact An integer, as a string where a double could not hold it. */

/**
 * @typedef {object} SampleType
 * @property {string} name
 * @property {string} unit
 * @property {"time" | "memory" | "number"} scale
 * @property {number} factor From the unit to nanoseconds or bytes.
 * @property {boolean} isExact Values are not to be scaled at all.
 * @property {Exact} whole What shares are of.
 * @property {number[]} nodes Those with a value of their own.
 * @property {Exact[]} values Of those nodes.
 */

/**
 * @typedef {object} Finding
 * @property {string} rule
 * @property {string} kind The severity of a finding, or the class of a fix.
 * @property {Exact} count
 * @property {string} path
 * @property {string} message
 * @property {string} detail The effect of a finding, or what a fix did.
 */

/**
 * @typedef {object} Profile Node 0 is the root, and a node comes after its parent.
 * @property {string} format
 * @property {string[]} names By frame.
 * @property {string[]} files By frame.
 * @property {number[]} repaired Frames.
 * @property {number[]} parents By node.
 * @property {number[]} frames By node.
 * @property {SampleType[]} types
 * @property {number} firstType
 * @property {Finding[]} fixes
 * @property {Finding[]} findings
 * @property {string[]} remarks On how far the graph can be trusted.
 */

/** @type {SampleType} Stands in where a profile has none. */
export const NO_TYPE = {
    name: "",
    unit: "",
    scale: "number",
    factor: 1,
    isExact: false,
    whole: 0,
    nodes: [],
    values: [],
};

/** @returns {Profile} */
export function readProfile() {
    return JSON.parse(byId("profile", HTMLScriptElement).text);
}
