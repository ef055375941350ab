/**
 * @file Where the frames of one zoom lie. A slot is a frame's index in reading order, row by row.
 *
 * Each zoom is laid out anew from its own frame, so a value of 1 beside 2^63 loses no precision.
 */

/** @import { Tree } from "./tree.js" */
import { NO_NODE, ROOT } from "./tree.js";

export const NO_SLOT = -1;

export class Layout {
    /**
     * @param {Tree} tree
     * @param {Float64Array} weights
     * @param {number} focus The node that takes the whole width, as its callers do above it.
     */
    constructor(tree, weights, focus) {
        this.focus = focus;
        this.nodes = new Int32Array(tree.size).fill(NO_NODE);
        /** By node. */
        this.slots = new Int32Array(tree.size).fill(NO_SLOT);
        /** As fractions of the width. */
        this.lefts = new Float64Array(tree.size);
        this.rights = new Float64Array(tree.size);
        /** A row's slots run from its entry here to the next row's. */
        this.rowStarts = [0];
        this.size = 0;
        if (weights[focus] === 0) return;

        const callers = [];
        for (let node = focus; node !== ROOT; node = tree.parents[node])
            callers.push(tree.parents[node]);
        for (const node of callers.reverse()) {
            this.#place(node, 0, 1);
            this.rowStarts.push(this.size);
        }
        this.#place(focus, 0, 1);
        for (let slot = callers.length; slot < this.size; ) {
            const rowEnd = this.size;
            this.rowStarts.push(rowEnd);
            for (; slot < rowEnd; slot++) this.#placeChildren(tree, weights, slot);
        }
    }

    get rowCount() {
        return this.rowStarts.length - 1;
    }

    /**
     * The first slot of the row, from `start`, that ends past `x`; or else the row's end.
     * @param {number} start
     * @param {number} row
     * @param {number} x
     */
    slotPast(start, row, x) {
        if (this.rights[start] > x) return start;
        let low = start;
        let high = this.rowStarts[row + 1];
        while (low < high) {
            const middle = (low + high) >>> 1;
            if (this.rights[middle] > x) high = middle;
            else low = middle + 1;
        }
        return low;
    }

    /**
     * The first node of the row that lies partly between `left` and `right`, or NO_NODE.
     * @param {number} row
     * @param {number} left
     * @param {number} right
     */
    nodeAt(row, left, right) {
        if (row < 0 || row >= this.rowCount) return NO_NODE;
        const slot = this.slotPast(this.rowStarts[row], row, left);
        const isHit = slot < this.rowStarts[row + 1] && this.lefts[slot] < right;
        return isHit ? this.nodes[slot] : NO_NODE;
    }

    /**
     * Running counts, by which to tell at once whether any of a range of slots is flagged.
     * @param {Uint8Array} flags By node.
     */
    countsBefore(flags) {
        const counts = new Int32Array(this.size + 1);
        for (let slot = 0; slot < this.size; slot++)
            counts[slot + 1] = counts[slot] + flags[this.nodes[slot]];
        return counts;
    }

    /**
     * @param {Tree} tree
     * @param {Float64Array} weights
     * @param {number} slot
     */
    #placeChildren(tree, weights, slot) {
        const parent = this.nodes[slot];
        let left = this.lefts[slot];
        for (let i = tree.firstChild[parent]; i < tree.firstChild[parent + 1]; i++) {
            const child = tree.children[i];
            if (weights[child] === 0) continue;
            const right = Math.min(left + weights[child] / weights[this.focus], this.rights[slot]);
            this.#place(child, left, right);
            left = right;
        }
    }

    /**
     * @param {number} node
     * @param {number} left
     * @param {number} right
     */
    #place(node, left, right) {
        const slot = this.size++;
        this.nodes[slot] = node;
        this.slots[node] = slot;
        this.lefts[slot] = left;
        this.rights[slot] = right;
    }
}
