import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';
import { builtFile } from '../../src/base/built.ts';

/** The official MCP client, on the built command. A call gives its answer's text, or rejects with that of its error. */
export async function connectAgent(...args) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [builtFile('dragline.js'), ...args], stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  return {
    tools: async () => (await client.listTools()).tools.map(({ name }) => name),
    async call(name, input = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      if (isError) throw new Error(content[0].text);
      return content[0].text;
    },
  };
}
