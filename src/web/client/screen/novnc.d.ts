/// <reference types="novnc__novnc" />

// The published types still name the path that the package had before 1.7.
declare module '@novnc/novnc' {
  export { default } from '@novnc/novnc/lib/rfb';
}
