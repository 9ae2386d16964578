import { describe, expect, it } from 'vitest';
import { decodeText, detectEncoding } from '../../src/scan/charset.ts';
import { sniffMediaType } from '../../src/scan/media-type.ts';

const bytes = (text) => Buffer.from(text, 'latin1');

describe('detectEncoding', () => {
  it.each([
    ['a mark beats the header', '\xef\xbb\xbfa', 'text/html; charset=koi8-r', 'utf-8'],
    ['the header beats a tag', '<meta charset=gbk>', 'text/html;charset="KOI8-R"', 'koi8-r'],
    ['an unknown label is passed over', '<meta charset=none><meta charset=" sjis">', 'text/html; charset=x', 'shift_jis'],
    ['a doubled header', '', 'text/html; charset=gbk, text/html', 'gbk'],
    ['a pragma', `<META content='text/html; charset=latin2' HTTP-EQUIV=content-type>`, 'text/html', 'iso-8859-2'],
    ['content with no pragma', '<meta content="charset=gbk">', 'text/html', 'windows-1252'],
    ['comments and values hide a tag', '<!-- <meta charset=gbk> --><a b="<meta charset=gbk>">', 'text/html', 'windows-1252'],
    ['a late tag', `<!--${' '.repeat(5000)}--><meta charset=euc-kr>`, 'text/html', 'euc-kr'],
    ['a tag cannot declare UTF-16', '<meta charset=utf-16>', undefined, 'utf-8'],
    ['an XML declaration', '<?xml version="1.0" encoding="cp1251"?>', 'application/xhtml+xml', 'windows-1251'],
    ['a style sheet', '@charset "gbk";', 'text/css', 'gbk'],
    ['plain text has no tags', '<meta charset=gbk>\xc3\xa9', 'text/plain', 'utf-8'],
    ['UTF-8 cut inside a character', '\xc3\xa9 \xe2\x98', 'text/html', 'utf-8'],
    ['a legacy letter at the very end', 'caf\xe9', 'text/html', 'windows-1252'],
  ])('%s', (_name, body, type, expected) => expect(detectEncoding(bytes(body), type)).toBe(expected));
});

it('decodes as a browser does', () => {
  expect(decodeText(bytes('\x80 \x93'), 'text/html; charset=iso-8859-1')).toBe('€ “');
  expect(decodeText(Buffer.from('\ufeffé', 'utf16le'))).toBe('é');
  expect(decodeText(new Uint8Array(Buffer.from('\ufeffé')))).toBe('é');
  expect(decodeText(bytes('\x1b$BI=\x1b(B'), 'text/html; charset=iso-2022-jp')).toBe('表');
});

it.each([
  ['\n<!DOCTYPE html>', undefined, 'text/html'],
  ['\xff\xfe<\0p\0>\0', '*/*', 'text/html'],
  ['<html>', 'html', 'text/html'],
  ['<html>', 'text/plain', 'text/plain'],
  ['<html>', 'text/plain, TEXT/HTML ;a="b,c/d"', 'text/html'],
  ['text', 'text/html charset=utf-8', 'text/html'],
  ['%PDF-1.4', '', 'application/pdf'],
  ['\0\x01', undefined, 'application/octet-stream'],
  ['', undefined, null],
])('sniffs %j served as %s', (body, type, expected) => expect(sniffMediaType(bytes(body), type)).toBe(expected));
