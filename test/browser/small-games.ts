import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { onPage, PATIENT, type Point, useFingers } from "./examples-site.js";

export const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

/** The page shows this file whole and by name, with a line that installs its two imports, and copies both. */
export async function expectListing(page: Page, file: string, adapter: string): Promise<void> {
  const source = read(`examples/${file}`);
  expect(await page.textContent("#source")).toBe(source);
  expect(await page.textContent("#source-caption")).toBe(`examples/${file}`);

  const imports = [...source.matchAll(/from "(.*)"/g)].map(([, name]) => name);
  const engines = imports.filter((name) => !name.startsWith(`@truearc/${adapter}`));
  expect(imports).toHaveLength(2);
  expect(engines).toHaveLength(1);
  const { version } = JSON.parse(read(`packages/${adapter}/package.json`));
  const install = await page.textContent("#install");
  expect(install).toContain(`npm install ${engines[0]} ../truearc/truearc-${version}.tgz `);
  expect(install).toContain(` ../truearc/truearc-${adapter}-${version}.tgz`);

  for (const [id, text] of Object.entries({ install, source })) {
    await page.click(`#copy-${id}`);
    await expect.poll(() => page.textContent(`#copy-${id}`), PATIENT).toBe("Copied");
    expect(await page.evaluate("navigator.clipboard.readText()")).toBe(text);
  }
}

/**
 * A right click, a second finger and a cancelled touch neither move the ball nor fire it.
 * `whereIsBall` runs a few frames first.
 */
export async function expectOnlyOnePull(page: Page, whereIsBall: () => Promise<Point>) {
  const expectBallAt = async (point: Point) => {
    const { x, y } = await whereIsBall();
    expect(Math.hypot(x - point.x, y - point.y)).toBeLessThan(2);
  };
  const [grip, first, other] = [
    { x: 170, y: 410 },
    { x: 100, y: 450 },
    { x: 500, y: 200, id: 1 },
  ];

  const resting = await whereIsBall();
  const [{ x, y }] = await onPage(page, [other]);
  await page.mouse.click(x, y, { button: "right" });
  await expectBallAt(resting);

  const touch = await useFingers(page);
  await touch("touchStart", [grip]);
  await touch("touchMove", [first]);
  await touch("touchStart", [first, other]);
  await touch("touchMove", [first, { ...other, x: 400 }]);
  await touch("touchEnd", [{ ...other, x: 400 }]);
  await expectBallAt(first);
  await touch("touchCancel", []);
  await expectBallAt(first);
}
