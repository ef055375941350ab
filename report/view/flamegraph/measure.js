/** @file One sample type's values on the tree. */

/** @import { SampleType } from "./profile.js" */
/** @import { Tree } from "./tree.js" */
import { ROOT } from "./tree.js";
import { formatAmount, formatExact, formatShare } from "./units.js";

export class Measure {
    /**
     * @param {Tree} tree
     * @param {SampleType} type
     */
    constructor(tree, type) {
        this.type = type;
        /** @type {bigint[]} */
        this.own = new Array(tree.size).fill(0n);
        /** Sums of absolute values, so that gains and losses both take room. */
        this.weights = new Float64Array(tree.size);
        type.nodes.forEach((node, i) => {
            this.own[node] = BigInt(type.values[i]);
            this.weights[node] = Math.abs(Number(type.values[i]));
        });
        this.isSigned = this.own.some((value) => value < 0n);
        /** With all that is below a node. */
        this.totals = this.own.slice();
        for (let node = tree.size - 1; node > ROOT; node--) {
            this.totals[tree.parents[node]] += this.totals[node];
            this.weights[tree.parents[node]] += this.weights[node];
        }
    }

    /**
     * From -1, where all values under the node are negative, to 1, where all are positive.
     * @param {number} node
     */
    balance(node) {
        return Number(this.totals[node]) / this.weights[node];
    }

    /** @param {bigint} value */
    amount(value) {
        if (this.type.isExact) return this.exact(value);
        return this.#sign(value) + formatAmount(Number(value), this.type);
    }

    /** @param {bigint} value */
    exact(value) {
        return this.#sign(value) + formatExact(value, this.type.unit);
    }

    /** @param {bigint} value */
    share(value) {
        return this.#sign(value) + formatShare(Number(value) / Number(this.type.whole));
    }

    /** What the shares are of, which has no sign. */
    whole() {
        return this.amount(BigInt(this.type.whole)).replace("+", "");
    }

    /** @param {number} weight */
    shareOfWidth(weight) {
        return formatShare(weight / this.weights[ROOT]);
    }

    /** @param {bigint} value */
    #sign(value) {
        return this.isSigned && value > 0n ? "+" : "";
    }
}
