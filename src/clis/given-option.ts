/** The first of these options that is among a CLI's arguments, alone or with its value attached. */
export const givenOption = (args: readonly string[], options: readonly string[]): string | undefined =>
  options.find((option) => args.some((arg) => `${arg}=`.startsWith(option.length === 2 ? option : `${option}=`)));
