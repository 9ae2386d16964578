/** One for each field, in turn. They are drawn on the stored page too, so they do not follow the theme. */
export const FIELD_COLOURS: string[] = ['#0d9484', '#3672e0', '#c2700a', '#9350d9', '#dc3d48', '#4d8a12', '#c23b96', '#0a85b0'];
