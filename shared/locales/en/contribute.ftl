### Adding pictures, and following them afterwards.
###
### A receipt is a secret link with which a contributor sees a picture's status, and can withdraw
### it.

## Choosing pictures

intro = Choose a picture, or several, and crop them. Once a moderator has approved one, it gets a place of its own on the wall.
choose = Choose a picture
chosen = Your pictures
add-more = Add more pictures
change = Change picture
remove = Remove picture
take-photo = Take a photo
# Follows the buttons “Choose a picture” and “Take a photo”.
or-drop = or drop it here, or paste it
formats = JPEG, PNG, HEIC, WebP, GIF, SVG and more, up to { $megabytes } MB
opening = Opening the picture…
stop = Stop
stopped = Stopped.
draft-kept = What you had chosen and typed is kept, and will be here if the wall opens again.

## Files that cannot be used

not-a-picture = That file is not a picture. Choose a JPEG, PNG, GIF, WebP, AVIF, HEIC, SVG, TIFF, BMP or ICO file.
# $format is a name, such as “PDF”.
unsupported = That file's format is not supported ({ $format }). Save it as PNG or JPEG and try again.
cut-off = That picture is damaged or cut off. Save or download it again.
file-too-large = That file is larger than the limit of { $megabytes } MB. Save a smaller copy.
too-many-pixels =
    { $megapixels ->
        [one] That picture is over the limit of { $megapixels } megapixel. Save a smaller copy.
       *[other] That picture is over the limit of { $megapixels } megapixels. Save a smaller copy.
    }
unreadable = Your browser could not open that file. Choose it again.
not-kept = Your browser did not keep the picture that you had chosen. Choose it again: your text is still here.
too-many = Up to { $limit } pictures go at a time. Send these, and then choose the rest.
# $file is a file's name, and $problem is one of the messages above.
about-file = { $file }: { $problem }

## Cropping

# A noun: the name of the cropping area, for screen readers.
stage = Crop
stage-hint = Drag to move. Pinch or scroll to zoom.
# The keys are the same in every language.
stage-keys = Keys: arrows move, + and − zoom, R rotates, F flips, 0 fills the frame.
# A noun: the label of a slider.
zoom = Zoom
rotate-left = Rotate left
rotate-right = Rotate right
flip-across = Flip horizontally
flip-down = Flip vertically
# A button that zooms in until the picture fills the frame.
fill = Fill
# A button that zooms out until the whole picture is in the frame.
fit = Fit
size = Size
# $size is a width and a height, such as “2×3”.
tiles = { $size } tiles
own-shape = Keep the picture's own shape
width = Width in tiles
height = Height in tiles
true-size = True size
magnified = Magnified

## What is published, and what leaves the device

# The label of a preview: what visitors see when they open the picture.
full-picture = Full picture
whole-is-published = The whole picture is published, and shown when someone opens it. Move or zoom it to publish only your crop.
# “Fill” and “Fit” are the buttons above.
crop-is-published = Only your crop is published. Press Fill or Fit to publish the whole picture.
animation-is-cut = This animation is too long, so it is cut at { $seconds } seconds or { $frames } frames, whichever comes first.
one-frame-is-kept = This wall does not play animations, so only this frame is kept.
stays-here = Only your crop leaves your device, at { $width }×{ $height } pixels.
copy-is-sent = A copy of { $width }×{ $height } pixels leaves your device, with no location or other metadata.
read-by-server = Your browser cannot read this kind of file, so the server read it for you. It keeps only what you see here.
animation-is-sent = The server reads animations, so the whole file is sent. It keeps only what you see here.
too-large-to-crop = A picture this large is cut by the server, so the whole file will be sent. The server keeps only what you see here.
cropped-by-server = Your browser keeps pages from reading what they draw, so the whole file will be sent. The server keeps only what you see here.
file-is-sent = Your browser cannot read this kind of file, so the whole file is sent. The server keeps only what you see here.

## The form

caption = Caption
author = Author
link = Link
# Follows the label of a field.
optional = optional
too-long =
    { $length ->
        [one] That is { $length } character, and the limit is { $limit }.
       *[other] That is { $length } characters, and the limit is { $limit }.
    }
you-grant = The licence that you grant
terms = Terms
you-accept = By sending, you accept the terms
send =
    { $count ->
        [1] Send
       *[other] Send { $count } pictures
    }
# $number is the position of the picture that is being sent.
sending =
    { $count ->
        [1] Sending…
       *[other] Sending { $number } of { $count }…
    }
# $problem is a complete sentence, with its full stop.
not-lost = { $problem } Your crop and text are still here.
sent-elsewhere = Another tab has sent this picture, cropped differently. Send again to add this crop as well.
arrived =
    { $count ->
        [1] Your picture has arrived.
       *[other] { $count } of your pictures have arrived.
    }
rest-is-unsent = What is below has not been sent yet.
see-mine = See the receipts

## Receipts

your-picture = Your picture
picture-number = Picture { $number }
# The picture's number on the wall.
number = No. { $number }
keep-receipt = Keep your receipt
keep-receipts = Keep your receipts
keep-why = This browser remembers what you have sent, but may forget: Safari does after a week away. This link brings it back, on any device.
keep-private = Keep it private. Anyone who has it can withdraw what you sent.
# The subject of an email. $wall is the wall's name.
receipt-from = My receipt from { $wall }
email-it = Email it to myself
save-it = Save as a file
copy-private = Copy private link
receipt-link = Receipt link
receipt = Receipt
bad-receipt = This receipt opens no picture. Check that the link is complete, with the part after the #.
add-another = Add another
bad-receipts = Some receipts in this link open no picture. Check that the link is complete.
none-yet = No pictures from this browser yet
show-more = Show more
forget = Remove from this list

## A picture's status. Each has a badge, and a sentence that explains it.

pending = Waiting for review
pending-means = It has arrived. A link that you share will show it once a moderator has approved it.
approved = Approved
approved-means = It is being given its place.
placed = On the wall
# $x and $y are the column and the row.
placed-means = Its place is tile { $x }, { $y }.
rejected = Rejected
rejected-means = A moderator did not accept it.
removed = Removed
removed-means = A moderator took it off the wall.
erased = Erased
erased-means = Its pixels and text are gone for good.
# $reason was written by a moderator.
reason = Reason: { $reason }

## Sharing a picture that is on the wall

see-it = See it on the wall
# A link to the list of the contributor's pictures.
see-all = See all
share = Share
# Describes an image for screen readers.
card = Your picture among its neighbours
save-card = Save this card
now-on-the-wall =
    { $count ->
        [1] Your picture is on the wall
       *[other] { $count } of your pictures are on the wall
    }

## Withdrawing a picture

withdraw = Withdraw
withdraw-title = Withdraw this picture?
withdraw-means = Its pixels, caption, author and link are erased, and it loses its place. This cannot be undone.
withdraw-confirm = Withdraw for good
