import { execFile } from "node:child_process";

/** The environment of a user's shell, without the settings that `npm run` hands to its scripts. */
export const env = Object.fromEntries(
  Object.entries(process.env).filter(([key]) => !/^(npm_|NODE_PATH$|NODE_ENV$)/.test(key)),
);

/** Runs a program in a folder and returns what it printed. A failure carries all of its output. */
export function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, env }, (error, stdout) => {
      if (error) reject(new Error(`${error.message}\n${stdout}`));
      else resolve(stdout);
    });
  });
}

/** Installs packages into a folder. */
export function install(cwd: string, ...specs: string[]): Promise<string> {
  return run(cwd, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...specs);
}
