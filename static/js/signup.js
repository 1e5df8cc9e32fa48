// Sends the browser's time zone with the sign-up form.
for (const input of document.querySelectorAll("input[data-own-zone]")) {
  input.value = Intl.DateTimeFormat().resolvedOptions().timeZone ?? "";
}
