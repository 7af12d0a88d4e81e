### What is needed from this language even while a page is in another.
### These messages are compiled into the app, and must be plain text.

## The language

# The language's name for itself, in the language switcher.
name = English
# The separator in “10,000”, for the totals shown before the app has started. All other numbers are
# formatted by the browser. Write a no-break space as { "\u00A0" }.
thousands-separator = ,
# Under the QR code of the printed sign, which is in the wall's language whatever the page's is.
poster-invitation = Scan to add your picture
