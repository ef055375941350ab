/** @file Which nodes a query picks, and how much of the graph they cover. */

/** @import { Tree } from "./tree.js" */
import { ROOT } from "./tree.js";

/**
 * Flags the nodes whose name holds the query, which is text or a /regular expression/. Case matters
 * if it has a capital letter. Throws a SyntaxError for a bad expression.
 * @param {Tree} tree
 * @param {string} query
 */
export function findNodes(tree, query) {
    const source = /^\/(.+)\/$/.exec(query)?.[1] ?? query.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    const hasCapital = /\p{Lu}/u.test(source.replace(/\\./g, ""));
    const pattern = new RegExp(source, hasCapital ? "" : "i");
    const byFrame = Uint8Array.from(tree.names, (name) => Number(pattern.test(name)));
    const flags = new Uint8Array(tree.size);
    for (let node = ROOT + 1; node < tree.size; node++) flags[node] = byFrame[tree.frames[node]];
    return flags;
}

/**
 * The flagged nodes that have any weight: how many they are, and the outermost of them, heaviest
 * first. Those count each stack once, however often a match recurs in it.
 * @param {Tree} tree
 * @param {Float64Array} weights
 * @param {Uint8Array} flags
 */
export function coverOf(tree, weights, flags) {
    const isCovered = new Uint8Array(tree.size);
    const outermost = [];
    let count = 0;
    for (let node = ROOT + 1; node < tree.size; node++) {
        if (weights[node] === 0) continue;
        const isInside = isCovered[tree.parents[node]];
        isCovered[node] = isInside | flags[node];
        count += flags[node];
        if (flags[node] && !isInside) outermost.push(node);
    }
    return { count, outermost: outermost.sort((a, b) => weights[b] - weights[a]) };
}
