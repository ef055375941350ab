/** @file The shape of the call tree, which all sample types share. */

/** @import { Profile } from "./profile.js" */

export const ROOT = 0;
export const NO_NODE = -1;

export class Tree {
    /** @param {Profile} profile */
    constructor(profile) {
        const size = profile.parents.length;
        this.size = size;
        this.names = profile.names;
        this.files = profile.files;
        this.parents = Int32Array.from(profile.parents);
        this.frames = Int32Array.from(profile.frames);
        const repaired = new Set(profile.repaired);
        this.isRepaired = Uint8Array.from(this.frames, (frame) => Number(repaired.has(frame)));

        /** A node's children lie in `children` from its entry here to the next node's. */
        this.firstChild = new Int32Array(size + 1);
        this.children = new Int32Array(size - 1);
        this.depths = new Int32Array(size);
        for (let node = 1; node < size; node++) {
            this.depths[node] = this.depths[this.parents[node]] + 1;
            this.firstChild[this.parents[node]]++;
        }
        for (let node = 1; node <= size; node++) this.firstChild[node] += this.firstChild[node - 1];
        for (let node = size - 1; node > ROOT; node--)
            this.children[--this.firstChild[this.parents[node]]] = node;
    }

    /** @param {number} node */
    name(node) {
        return node === ROOT ? "all" : this.names[this.frames[node]];
    }

    /** @param {number} node */
    file(node) {
        return node === ROOT ? "" : this.files[this.frames[node]];
    }

    /**
     * Puts siblings in order: the heaviest first if there are weights, and then by name.
     * @param {Float64Array | null} weights
     */
    sort(weights) {
        /** @type {(a: number, b: number) => number} */
        const compare = (a, b) =>
            (weights ? weights[b] - weights[a] : 0) || (this.name(a) < this.name(b) ? -1 : 1);
        for (let node = ROOT; node < this.size; node++) {
            const start = this.firstChild[node];
            const end = this.firstChild[node + 1];
            if (end - start > 1) this.children.subarray(start, end).sort(compare);
        }
    }
}
