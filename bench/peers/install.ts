// Peers are installed on first use, each in a folder of its own, and are never dependencies of the package.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

function installOnce(name: string, packages: string[], install: (folder: string) => void): string {
  const folder = fileURLToPath(new URL(`installed/${name}`, import.meta.url));
  const receipt = path.join(folder, '.installed');
  const wanted = packages.join(' ');
  if (fs.existsSync(receipt) && fs.readFileSync(receipt, 'utf8') === wanted) return folder;
  console.error(`Installing ${wanted}`);
  fs.rmSync(folder, { recursive: true, force: true });
  install(folder);
  fs.writeFileSync(receipt, wanted);
  return folder;
}

/** Installs npm packages, and returns the folder that holds their node_modules. */
export function installPeers(name: string, packages: string[]): string {
  return installOnce(name, packages, (folder) => {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'package.json'), '{ "private": true, "type": "module" }\n');
    const flags = ['--prefix', folder, '--no-audit', '--no-fund', '--loglevel=error'];
    execFileSync('npm', ['install', ...flags, ...packages], { cwd: folder, stdio: ['ignore', 2, 2] });
  });
}

/** Installs programs from conda-forge with micromamba, and returns the folder that holds their bin. */
export function installCondaPeers(name: string, packages: string[]): string {
  return installOnce(name, packages, (folder) => {
    execFileSync('micromamba', ['create', '--quiet', '--yes', '--prefix', folder, '--channel', 'conda-forge', ...packages], {
      stdio: ['ignore', 2, 2],
    });
  });
}

/** Unpacks a Debian package without installing it, and returns the folder that holds its files. Needs `apt-get update` first. */
export function unpackDebian(name: string): string {
  return installOnce(`debian-${name}`, [name], (folder) => {
    fs.mkdirSync(folder, { recursive: true });
    execFileSync('apt-get', ['-qq', '-o', 'APT::Sandbox::User=root', 'download', name], { cwd: folder, stdio: ['ignore', 2, 2] });
    execFileSync('dpkg', ['-x', fs.readdirSync(folder)[0], '.'], { cwd: folder });
  });
}
