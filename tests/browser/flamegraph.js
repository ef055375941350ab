/** @file Tests of `show --view flamegraph`. None may make the page complain or ask for anything. */

/** @import { Sample } from "./profiles.js" */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, afterEach, describe, it } from "node:test";
import { DANGLING, deepSamples, flameGraph, pprof, wideSamples } from "./profiles.js";
import { launch, Visit } from "./visit.js";

const MATCH = [195, 166, 255];
const PAPER = [255, 255, 255];

const HOSTILE_FILE = "<!--<script>\"'\u2028.pb";

const shop = pprof(
    [
        ["space", "bytes"],
        ["cpu", "nanoseconds"],
    ],
    [
        [["main", "serve", "(*Codec).Encode"], 1024, 5e8],
        [["main", "serve"], 0, 1e8],
        [["main", "walk", "walk"], 3 * 2 ** 20, 3e8],
        [["gc"], 0, 1e8],
    ],
);
const shopPage = flameGraph(shop);

/**
 * @param {Sample[]} samples
 * @param {string} more
 */
function counted(samples, more = "") {
    return pprof([["samples", "count"]], samples, more);
}

const browser = await launch();
const visit = await Visit.start(browser);
const { page } = visit;

describe("the flame graph", () => {
    afterEach(() => assert.deepEqual(visit.takeComplaints(), []));
    after(() => browser.close());

    it("describes the frame under the pointer", async () => {
        await visit.open(shopPage);
        assert.equal(await visit.text("#subtitle"), "pprof · cpu · 1 s in all");
        assert.equal(await visit.text("#toggle-report"), "No findings");
        assert.equal(
            await visit.hover(0.3, 2),
            "serve serve.go Total 600 ms 60% 600,000,000 nanoseconds " +
                "Self 100 ms 10% 100,000,000 nanoseconds",
        );
        assert.match(await visit.hover(0.95, 1), /^gc /);
        assert.equal(await visit.hover(0.55, 3), "");
        assert.deepEqual(await visit.colours(0.55, 3), [PAPER]);
        assert.notDeepEqual(await visit.colours(0.45, 3), [PAPER]);
        await page.selectOption("#order", "name");
        assert.match(await visit.hover(0.05, 1), /^gc /);
    });

    it("zooms in and out", async () => {
        await visit.open(shopPage);
        await visit.click(0.7, 2);
        assert.equal(await visit.text("#zoom"), "300 ms (30%) in walk");
        assert.match(await visit.hover(0.02, 3), /^walk /);
        await visit.click(0.98, 1);
        assert.equal(await visit.text("#zoom"), "900 ms (90%) in main");
        await page.click("#reset");
        assert.match(await visit.hover(0.95, 1), /^gc /);
    });

    it("searches, and counts a recursive match once", async () => {
        await visit.open(shopPage);
        await visit.press("/");
        await page.keyboard.type("walk");
        assert.equal(await visit.text("#matched"), "30% matched: 300 ms in 2 frames");
        assert.deepEqual(await visit.colours(0.7, 3), [MATCH]);
        assert.notDeepEqual(await visit.colours(0.3, 3), [MATCH]);
        for (const [query, answer] of [
            ["(*codec).", "50% matched: 500 ms in 1 frame"],
            ["/^(gc|serve)$/", "70% matched: 700 ms in 2 frames"],
            ["Walk", "No match"],
            ["/(/", "Not a regular expression"],
            ["", ""],
        ]) {
            await page.fill("#search", query);
            assert.equal(await visit.text("#matched"), answer);
        }
    });

    it("switches types, from the one that --value names", async () => {
        await visit.open(flameGraph(shop, { options: ["--value", "space"] }));
        assert.match(await visit.hover(0.5, 2), /^walk .* 3 MiB 99.97% 3,145,728 bytes Self/);
        await page.selectOption("#type", "cpu (nanoseconds)");
        await page.fill("#search", "encode");
        await visit.click(0.95, 1);
        await page.selectOption("#type", "space (bytes)");
        assert.equal(await visit.text("#matched"), "0.03% matched: 1 KiB in 1 frame");
        assert(await page.isDisabled("#reset"), "gc has no space to stay zoomed on");
    });

    it("works by keyboard", async () => {
        await visit.open(shopPage);
        await visit.press("ArrowDown", "ArrowDown", "ArrowRight");
        assert.equal(await visit.text("#cursor"), "walk: 300 ms (30%)");
        assert.match(await visit.text("#tooltip"), /^walk /);
        await visit.press("Enter", "Backspace");
        assert.match(await visit.text("#zoom"), / in main$/);
        await visit.press("/", "g", "c", "Enter");
        assert.equal(await visit.text("#cursor"), "gc: 100 ms (10%)");
        await visit.press("Escape", "t", "End");
        assert.equal(await visit.text("#matched"), "");
        assert.equal(await visit.text("#cursor"), "walk: 3 MiB (99.97%)");
    });

    it("keeps 64-bit values exact, and can zoom to 1 beside them", async () => {
        const most = 2n ** 63n - 1n;
        await visit.open(
            flameGraph(
                counted([
                    [["a"], most],
                    [["a", "b"], most],
                    [["c", "d"], 1],
                ]),
            ),
        );
        assert.match(
            await visit.hover(0.5, 1),
            / 18,446,744,073,709,551,614 Self .* 9,223,372,036,854,775,807$/,
        );
        await visit.press("ArrowDown", "ArrowRight", "Enter");
        assert.match(await visit.hover(0.5, 2), /^d d.go Total 1 ~0% 1 /);
        await visit.open(flameGraph(shop, { options: ["--exact"] }));
        assert.equal(await visit.text("#cursor"), "all: 1,000,000,000 nanoseconds (100%)");
    });

    it("gives gains and losses room, and tells them apart", async () => {
        await visit.open(
            flameGraph(
                counted([
                    [["main", "grew"], 5],
                    [["main", "shrank"], -15],
                ]),
            ),
        );
        assert.equal(await visit.text("#subtitle"), "pprof · samples · -10 net");
        assert.equal(await visit.text("#signs"), "positive negative");
        assert.match(await visit.hover(0.7, 2), /^shrank .* Total -15 -75% /);
        assert.match(await visit.hover(0.8, 2), /^grew .* Total \+5 \+25% /);
        assert.match(await visit.text("#tooltip"), / Shares are of 20\. /);
        const [[lossRed, , lossBlue]] = await visit.colours(0.7, 2);
        const [[gainRed, , gainBlue]] = await visit.colours(0.8, 2);
        assert(lossBlue > lossRed && gainRed > gainBlue);
    });

    it("lists fixes and findings, and marks repaired frames", async () => {
        const samples = /** @type {Sample[]} */ ([
            [["main", "work"], 3],
            [["main", DANGLING], 1],
        ]);
        await visit.open(flameGraph(counted(samples)));
        assert.match(await visit.text("#report"), /^Mended in memory .* index\/dangling-location /);
        assert.match(await visit.hover(0.9, 2), /^\[unknown\] .* Repaired/);
        assert.doesNotMatch(await visit.hover(0.5, 2), /Repaired/);
        assert.equal((await visit.colours(0.5, 2, 20)).length, 1);
        assert((await visit.colours(0.9, 2, 20)).length > 1, "it is hatched");
        await page.click("#repaired");
        assert.equal(await visit.text("#matched"), "25% matched: 1 in 1 frame");
        await page.click("#toggle-report");
        assert.equal(await visit.text("#report"), "");

        const overflowing = counted([
            [["a"], 2n ** 62n],
            [["b"], 2n ** 62n],
        ]);
        await visit.open(flameGraph(overflowing));
        assert.match(await visit.text("#report"), /^Findings warning sample\/total-overflow /);
    });

    it("says where the graph cannot be trusted", async () => {
        const invalidFilter = pprof([["(", "count"]], [[["main"], 1]], "drop_frames: 1");
        await visit.open(flameGraph(invalidFilter));
        assert.match(await visit.text("#remarks"), /^drop_frames was not applied/);
        const surplus = counted([
            [["a"], 99],
            [["b"], 1, 1],
        ]);
        await visit.open(flameGraph(surplus, { options: ["--lossy"] }));
        assert.match(await visit.text("#remarks"), /not the whole profile/);
    });

    it("says that a profile or a type is empty", async () => {
        await visit.open(flameGraph(counted([])));
        assert.equal(await visit.text("#empty"), "This profile has no samples with a value.");
        await visit.press("ArrowDown", "ArrowRight", "End", "Enter", "Backspace", "n", "t");
        await visit.open(
            flameGraph(
                pprof(
                    [
                        ["a", "count"],
                        ["b", "count"],
                    ],
                    [[["main"], 1, 0]],
                ),
            ),
        );
        assert.match(await visit.text("#empty"), /^No stack has any b\./);
        await page.selectOption("#type", "a (count)");
        assert.notDeepEqual(await visit.colours(0.5, 1), [PAPER]);
    });

    it("shows hostile names as text", async () => {
        /** @type {[written: string | Buffer, shown?: string][]} */
        const names = [
            ["</script><script>alert(1)</script>"],
            ["<!--<script>"],
            ["<img src=x onerror=alert(1)>"],
            ["\"'`\\ \\u003c &amp; ]]> @PROFILE@ %s%n"],
            ["__proto__"],
            ["constructor"],
            ["日本語🔥"],
            ["a\u2028b\n\0", "a\\xe2\\x80\\xa8b\\x0a\\x00"],
            ["a\u202eb\u2066", "a\\xe2\\x80\\xaeb\\xe2\\x81\\xa6"],
            [Buffer.from([0x61, 0xff, 0xc3]), "a\\xff\\xc3"],
        ];
        const stack = names.map(([written]) => written);
        const profile = pprof(
            stack.map((name) => [name, name]),
            [[stack, ...stack.map(() => 1)]],
        );
        const path = flameGraph(profile, { name: HOSTILE_FILE });
        new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
        await visit.open(path);
        const types = await page.locator("#type option").allTextContents();
        for (const [i, [written, shown = String(written)]] of names.entries()) {
            assert.equal(types[i], `${shown} (${shown})`);
            const expected = `${shown} ${shown}.go Total`;
            assert.equal((await visit.hover(0.5, i + 1)).slice(0, expected.length), expected);
        }
        await page.fill("#search", "__proto__");
        assert.match(await visit.text("#matched"), / in 1 frame$/);
        assert.equal(await page.locator("script, img").count(), 2);
    });

    it("forbids scripts and requests of any other origin", async () => {
        await visit.open(shopPage);
        const refused = await page.evaluate(() =>
            fetch("data:,").then(
                () => false,
                () => true,
            ),
        );
        assert(refused);
        await assert.rejects(page.addScriptTag({ content: "alert(1)" }));
        assert.match(visit.takeComplaints().join(), /Content Security Policy/);
    });

    it("reaches the end of a stack 10,000 deep", async () => {
        await visit.open(flameGraph(counted(deepSamples())));
        await visit.press("End", "Enter");
        assert.equal(await visit.text("#zoom"), "1 (100%) in level10000");
        assert.match(await visit.hover(0.5, 5), /^level99\d\d /);
        assert.notDeepEqual(await visit.colours(0.5, 5), [PAPER]);
    });

    it("shows a match narrower than a pixel among 100,000 frames", async () => {
        await visit.open(flameGraph(counted([...wideSamples(), [["package0.f0", "needle"], 1]])));
        await page.fill("#search", "needle");
        assert.equal(await visit.text("#matched"), "0.01% matched: 1 in 1 frame");
        assert((await visit.colours(0, 2, 1200)).some((rgb) => `${rgb}` === `${MATCH}`));
    });

    it("fits a narrow, dark, dense screen", async () => {
        const phone = await Visit.start(browser, {
            viewport: { width: 320, height: 560 },
            deviceScaleFactor: 2,
            colorScheme: "dark",
        });
        await phone.open(shopPage);
        assert.match(await phone.hover(0.7, 2), /^walk /);
        const tooltip = await phone.page.locator("#tooltip").boundingBox();
        assert(tooltip && tooltip.x >= 0 && tooltip.x + tooltip.width <= 320);
        assert.equal(await phone.page.evaluate(() => document.documentElement.scrollWidth), 320);
        const canvas = phone.page.locator("canvas");
        const width = Number(await canvas.getAttribute("width"));
        assert.equal(width, 2 * Number((await canvas.boundingBox())?.width));
        assert.deepEqual(await phone.colours(0.5, 6), [[20, 23, 28]]);
        await phone.page.emulateMedia({ colorScheme: "light" });
        assert.deepEqual(await phone.colours(0.5, 6), [PAPER]);
        assert.deepEqual(phone.takeComplaints(), []);
    });
});
