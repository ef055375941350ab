/** @file What is shown: the sample type, the zoom, the matches and the keyboard's cursor. */

/** @import { Profile } from "./profile.js" */
import { Layout, NO_SLOT } from "./layout.js";
import { Measure } from "./measure.js";
import { NO_TYPE } from "./profile.js";
import { coverOf } from "./search.js";
import { ROOT, Tree } from "./tree.js";

export class Scene {
    /** @type {Uint8Array | null} */
    #flags = null;
    #isByWeight = true;

    /** @param {Profile} profile */
    constructor(profile) {
        this.tree = new Tree(profile);
        this.types = profile.types.length > 0 ? profile.types : [NO_TYPE];
        this.measure = new Measure(this.tree, this.types[profile.firstType]);
        this.tree.sort(this.measure.weights);
        this.layout = new Layout(this.tree, this.measure.weights, ROOT);
        this.repairsBefore = this.layout.countsBefore(this.tree.isRepaired);
        /** @type {Int32Array | null} */
        this.matchesBefore = null;
        /** @type {ReturnType<typeof coverOf> | null} */
        this.matches = null;
        this.cursor = ROOT;
        this.repairCount = coverOf(this.tree, this.measure.weights, this.tree.isRepaired).count;
    }

    /**
     * Keeps as much of the zoom as has any weight in the new type.
     * @param {number} index
     */
    setType(index) {
        this.measure = new Measure(this.tree, this.types[index]);
        this.repairCount = coverOf(this.tree, this.measure.weights, this.tree.isRepaired).count;
        this.setOrder(this.#isByWeight);
        this.highlight(this.#flags);
    }

    /** @param {boolean} isByWeight */
    setOrder(isByWeight) {
        this.#isByWeight = isByWeight;
        this.tree.sort(isByWeight ? this.measure.weights : null);
        let focus = this.layout.focus;
        while (focus !== ROOT && this.measure.weights[focus] === 0)
            focus = this.tree.parents[focus];
        this.zoom(focus);
    }

    /** @param {number} node */
    zoom(node) {
        this.layout = new Layout(this.tree, this.measure.weights, node);
        this.repairsBefore = this.layout.countsBefore(this.tree.isRepaired);
        this.matchesBefore = this.#flags && this.layout.countsBefore(this.#flags);
        if (this.layout.slots[this.cursor] === NO_SLOT) this.cursor = node;
    }

    /** @param {Uint8Array | null} flags By node. */
    highlight(flags) {
        this.#flags = flags;
        this.matches = flags && coverOf(this.tree, this.measure.weights, flags);
        this.matchesBefore = flags && this.layout.countsBefore(flags);
    }

    /** @param {number} step 1 or -1. */
    moveAlongRow(step) {
        const { nodes, slots, rowStarts } = this.layout;
        const row = this.tree.depths[this.cursor];
        const slot = slots[this.cursor] + step;
        if (slot >= rowStarts[row] && slot < rowStarts[row + 1]) this.cursor = nodes[slot];
    }

    /** @param {number} rows */
    moveUp(rows) {
        for (let i = 0; i < rows && this.cursor !== ROOT; i++)
            this.cursor = this.tree.parents[this.cursor];
    }

    /**
     * Follows the heaviest callees.
     * @param {number} rows
     */
    moveDown(rows) {
        const { children, firstChild } = this.tree;
        const { weights } = this.measure;
        for (let i = 0; i < rows; i++) {
            const shown = children
                .subarray(firstChild[this.cursor], firstChild[this.cursor + 1])
                .filter((child) => this.layout.slots[child] !== NO_SLOT);
            if (shown.length === 0) return;
            this.cursor = shown.reduce((a, b) => (weights[b] > weights[a] ? b : a));
        }
    }

    /**
     * Goes round the outermost matches, and leaves a zoom that hides the next.
     * @param {number} step 1 or -1.
     */
    moveToMatch(step) {
        const nodes = this.matches?.outermost ?? [];
        if (nodes.length === 0) return;
        const current = nodes.indexOf(this.cursor);
        const next = current < 0 && step < 0 ? -1 : current + step;
        const node = nodes[(next + nodes.length) % nodes.length];
        if (this.layout.slots[node] === NO_SLOT) this.zoom(ROOT);
        this.cursor = node;
    }
}
