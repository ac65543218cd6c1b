import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { flickMouse, PATIENT, pressMouse, runFrames, useExamples } from "./examples-site.js";
import { expectTrueToPreview, record, runToTake } from "./playground-recorder.js";

const RAPIER = /rapier[^/]*\.js$/;

const { open } = useExamples();

const onRapier = (page: Page) =>
  page.evaluate("[...playground.stage.things.keys()].every((body) => 'translation' in body)");

/** Keeps Rapier's scripts from arriving until the function that it gives is called. */
async function holdRapier(page: Page): Promise<() => void> {
  let arrive = () => {};
  const held = new Promise<void>((done) => {
    arrive = done;
  });
  await page.route(RAPIER, (route) => held.then(() => route.continue()));
  return arrive;
}

async function expectTrueShot(page: Page): Promise<void> {
  await page.evaluate(record, "release" as const);
  await flickMouse(page, [{ x: 450, y: 300 }]);
  const take = await page.evaluate(runToTake);
  expectTrueToPreview(take, take.dotsAfter);
}

test("Rapier is fetched only when it is chosen, and then flies as previewed", async () => {
  const { page, errors } = await open("#wind=1&rate=90");
  const fetched = () =>
    page.evaluate(() =>
      (performance.getEntriesByType("resource") as PerformanceResourceTiming[]).map(
        ({ name, decodedBodySize }) => ({ name, size: decodedBodySize }),
      ),
    );
  const bytes = async () => (await fetched()).reduce((sum, { size }) => sum + size, 0);
  await page.getByLabel("Matter").check();
  await runFrames(page, 2);
  expect((await fetched()).filter(({ name }) => RAPIER.test(name))).toEqual([]);
  const before = await bytes();

  await page.getByLabel("Rapier").check();
  await expect.poll(() => onRapier(page), PATIENT).toBe(true);
  // Were Rapier's WebAssembly in the page's first scripts, under any name, the rest would be small.
  expect(await bytes()).toBeGreaterThan(2 * before);
  expect(await page.textContent("#adapter")).toBe("@truearc/rapier");
  await expectTrueShot(page);
  expect(errors).toEqual([]);
});

test("on Rapier the level goes as previewed, and a picked ball is potted", async () => {
  const { page, errors } = await open("#scene=level&engine=rapier");
  expect(await onRapier(page)).toBe(true);
  await expectTrueShot(page);

  await page.getByRole("link", { name: "Pot a ball" }).click();
  const names = () =>
    page.evaluate<string[]>(
      "[...playground.stage.things.values()].flatMap(({ name }) => name ?? [])",
    );
  await expect.poll(names, PATIENT).toContain("red");
  await flickMouse(page, [{ x: 520, y: 260 }]);
  await page.evaluate("for (let i = 0; i < 300 && !playground.stage.meter.body; i++) runFrames(1)");
  await runFrames(page, 240);
  expect(await page.textContent("#steps")).toBe("worst of 240 of 240 steps");
  expect(await page.textContent("#error")).toBe("0 px");
  expect(await names()).not.toContain("red");
  expect(errors).toEqual([]);
});

test("an engine that is chosen while Rapier loads stays chosen", async () => {
  const { page, errors } = await open();
  const arrive = await holdRapier(page);
  await page.getByLabel("Rapier").check();
  await page.getByLabel("Wind").fill("2");
  await flickMouse(page, [{ x: 450, y: 300 }]);
  await runFrames(page, 2);
  expect(await page.textContent("#refusal")).toBe("Loading Rapier…");

  await page.getByLabel("Matter").check();
  const scripts = await page.evaluate<string[]>(
    "[...document.querySelectorAll('link[rel=modulepreload]')].map((link) => link.href)",
  );
  const late = scripts.filter((url) => RAPIER.test(url));
  expect(late.length).toBeGreaterThan(0);
  arrive();
  await page.evaluate(
    `Promise.all(${JSON.stringify(late)}.map((url) => import(url))).then(() => {})`,
  );
  await runFrames(page, 2);
  expect(await onRapier(page)).toBe(false);
  expect(await page.evaluate("playground.stage.settings.wind")).toBe(2);
  expect(errors).toEqual([]);
});

test("if Rapier cannot be fetched the page says so, and another engine still runs", async () => {
  const { page } = await open();
  await page.route(RAPIER, (route) => route.abort());
  await page.getByLabel("Rapier").check();
  await expect.poll(() => page.textContent("#refusal"), PATIENT).toMatch(/^Rapier did not load/);
  await page.getByLabel("p2-es").check();
  await expectTrueShot(page);
  expect(await page.textContent("#refusal")).toBe("");
});

test("a press that began while Rapier loaded does nothing in the scene that starts", async () => {
  const { page, errors } = await open("#scene=sweep");
  const arrive = await holdRapier(page);
  await page.getByLabel("Rapier").check();
  await pressMouse(page, [{ x: 450, y: 300 }]);
  arrive();
  await expect.poll(() => page.textContent("#refusal"), PATIENT).toBe("");
  await page.mouse.up();
  await runFrames(page, 5);
  expect(await page.textContent("#steps")).toBe("measured once it moves");
  await expectTrueShot(page);
  expect(errors).toEqual([]);
});
