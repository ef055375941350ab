/**
 * @file Usage: PROFLINT=PATH PROTOC=PATH CHROMIUM=PATH node bench/flamegraph.js
 *
 * Times the flame graph's page on a wide tree and on a deep one.
 */

import { deepSamples, flameGraph, pprof, wideSamples } from "../tests/browser/profiles.js";
import { launch, Visit } from "../tests/browser/visit.js";

/**
 * Runs in the page. An action's milliseconds, from its event until the canvas has the pixels.
 * @param {{name: string, repeats: number}} task
 */
async function timeAction({ name, repeats }) {
    const [graph, canvas, search, type] = ["#graph", "canvas", "#search", "#type"].map(
        (selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector)),
    );
    const context = document.querySelector("canvas")?.getContext("2d");
    const { left, top, width } = canvas.getBoundingClientRect();
    /** @type {(i: number, row: number) => MouseEventInit} */
    const at = (i, row) => ({ clientX: left + (width * i) / repeats, clientY: top + row * 20 + 9 });
    /** @type {Record<string, (i: number) => void>} */
    const actions = {
        hover: (i) => graph.dispatchEvent(new PointerEvent("pointermove", at(i, 2))),
        scroll: (i) => {
            graph.scrollTop = (i % 2) * 997 * i;
            graph.dispatchEvent(new Event("scroll"));
        },
        zoom: (i) => {
            graph.scrollTop = 0;
            canvas.dispatchEvent(new MouseEvent("click", at(i, i % 2)));
        },
        search: (i) => {
            search.value = `${i % 10}`;
            search.dispatchEvent(new Event("input"));
        },
        "switch type": () => type.dispatchEvent(new Event("change")),
    };
    const times = [];
    for (let i = 0; i < repeats; i++) {
        let frameStart = 0;
        requestAnimationFrame(() => {
            frameStart = performance.now();
        });
        const start = performance.now();
        actions[name](i);
        const handling = performance.now() - start;
        await new Promise(requestAnimationFrame);
        context?.getImageData(0, 0, 1, 1);
        times.push(Number((handling + performance.now() - frameStart).toFixed(1)));
        await new Promise((done) => setTimeout(done, 20));
    }
    times.sort((a, b) => a - b);
    return { median: times[repeats >> 1], worst: times[repeats - 1] };
}

/**
 * Adds the mean processor time of the page's thread, which other load on the machine changes least.
 * @param {import("playwright-core").Page} page
 */
async function timeActions(page) {
    const repeats = 60;
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    const busy = async () => {
        const { metrics } = await session.send("Performance.getMetrics");
        return 1000 * Number(metrics.find(({ name }) => name === "TaskDuration")?.value);
    };
    const rows = [];
    for (const name of ["hover", "scroll", "zoom", "search", "switch type"]) {
        const before = await busy();
        const times = await page.evaluate(timeAction, { name, repeats });
        const processor = Number((((await busy()) - before) / repeats).toFixed(1));
        rows.push({ name, processor, ...times });
    }
    return rows;
}

const browser = await launch();
for (const [name, samples] of Object.entries({ wide: wideSamples(), deep: deepSamples() })) {
    const path = flameGraph(pprof([["samples", "count"]], samples));
    const visit = await Visit.start(browser, { viewport: { width: 1920, height: 1080 } });
    const start = performance.now();
    await visit.open(path);
    console.log(`${name}: opens in ${Math.round(performance.now() - start)} ms`);
    console.table(await timeActions(visit.page));
    await visit.page.close();
}
await browser.close();
