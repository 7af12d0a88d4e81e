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
removed-from-draft =
    { $count ->
        [1] Picture removed.
       *[other] { $count } pictures removed.
    }
undo = Undo
take-photo = Take a photo
# Follows the buttons “Choose a picture” and “Take a photo”.
or-drop = or drop it here, or paste it
formats = JPEG, PNG, HEIC, WebP, GIF, SVG and more, up to { $megabytes } MB
opening =
    { $count ->
        [1] Opening the picture…
       *[other] Opening { $count } pictures…
    }
stop = Stop
stopped = Stopped.
draft-kept = What you had chosen and typed is kept, and will be here if the wall opens again.
sent-after-pause = What you have not sent yet is kept. Sending continues by itself when the pause ends.
locked-out = This wall needs a new link
locked-out-means = The link that you used no longer opens it. Scan the new code, or ask the host for the new link.
sent-after-new-link = What you have not sent yet is kept on this device, and will be here when you open the new link in this browser.

## Files that cannot be used

not-a-picture = That file is not a picture. Choose a JPEG, PNG, GIF, WebP, AVIF, HEIC, SVG, TIFF, BMP or ICO file.
# $format is a name, such as “PDF”.
unsupported = That file's format is not supported ({ $format }). Save it as PNG or JPEG and try again.
is-video = That is a video, and this wall takes only pictures.
cut-off = That picture is damaged or cut off. Save or download it again.
file-too-large = That file is larger than the limit of { $megabytes } MB. Save a smaller copy.
too-many-pixels =
    { $megapixels ->
        [one] That picture is over the limit of { $megapixels } megapixel. Save a smaller copy.
       *[other] That picture is over the limit of { $megapixels } megapixels. Save a smaller copy.
    }
unreadable = Your browser could not open that file. Choose it again.
storage-unreadable = Your browser cannot read the saved picture at the moment. It is still here, so reload the page and try again.
not-opened-in-time =
    { $count ->
        [one] The page was closed before { $count } of your pictures had been opened. Please choose it again.
       *[other] The page was closed before { $count } of your pictures had been opened. Please choose them again.
    }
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
# The label of a preview: the square that the wall shows of a picture.
on-the-wall = On the wall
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
copy-is-sent = A copy of { $width }×{ $height } pixels leaves your device, with the time when it was taken, and no location or other metadata.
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
# Follows the label of a field whose text goes with every chosen picture.
optional-for-all = optional, for all { $count } pictures
# Which of the chosen pictures is shown.
position = { $number } of { $count }
# Buttons that go to another of the chosen pictures.
next = Next
previous = Previous
too-long =
    { $length ->
        [one] That is { $length } character, and the limit is { $limit }.
       *[other] That is { $length } characters, and the limit is { $limit }.
    }
# Beside the thumbnail of a picture on the wall, which the contributor wants theirs to be near.
near-picture = Next to this picture
near-place = Near the place that you chose
near-means = Yours takes the nearest free place. If that part of the wall is full, it goes elsewhere.
# A button that removes the wish to be near a picture.
near-remove = Place it anywhere
you-grant = The licence that you grant
terms = Terms
only-with-link = Only people who have this wall's link can see what you send.
room-for =
    { $count ->
        [0] The wall has no room for another picture.
        [one] The wall has room for only { $count } more picture.
       *[other] The wall has room for only { $count } more pictures.
    }
room-in-tiles =
    { $free ->
        [one] The wall has only { $free } free tile, and you have chosen { $tiles }. Choose a smaller size or fewer pictures.
       *[other] The wall has only { $free } free tiles, and you have chosen { $tiles }. Choose a smaller size or fewer pictures.
    }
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
# $problem is a complete sentence, with its full stop.
will-retry = { $problem } Sending continues by itself.
# $time is a countdown, such as “1:05”.
waiting-for-limit = The wall limits how fast pictures are sent. Sending continues by itself in { $time }.
retry-now = Try now
arrived-before-change = A picture had already arrived before you changed it. Send adds the changed one as well, and you can withdraw the first under My pictures.
arrived-before-removal = A picture that you removed had already arrived. You can withdraw it under My pictures.
unsent =
    { $count ->
        [one] { $count } picture has not been sent yet.
       *[other] { $count } pictures have not been sent yet.
    }
see-unsent = Continue
arrived =
    { $count ->
        [1] Your picture has arrived.
       *[other] { $count } of your pictures have arrived.
    }
rest-is-unsent = What is below has not been sent yet.
see-mine = See the receipts

## The guest's page, which an event's wall shows instead of the cropper

add-photos = Add your photos
appear-at-once = They go straight onto the wall.
appear-after-review = They appear on the wall once the host has approved them.
choose-photos = Choose photos
photo-limit = Up to { $limit } at a time
photo-count =
    { $count ->
        [one] { $count } photo
       *[other] { $count } photos
    }
tap-for-caption = Select a photo to add a caption, or to crop it.
tap-to-crop = Select a photo to crop it.
remove-all = Remove all
your-name = Your name
your-photo = Your photo
photo-number = Photo { $number }
crop-or-rotate = Crop or rotate
# A button that takes a photo out of those that will be sent.
remove-photo = Remove
done = Done
send-photos =
    { $count ->
        [one] Send { $count } photo
       *[other] Send { $count } photos
    }
keep-open-while-opening = Keep this page open. Some of your photos are still being opened.
keep-open = Keep this page open. If you leave, the rest is sent when you come back.
# A heading: how many photos have been sent.
sent-count = { $count } sent
thanks-at-once =
    { $count ->
        [1] Thank you! It goes straight onto the wall.
       *[other] Thank you! They go straight onto the wall.
    }
thanks-after-review =
    { $count ->
        [1] Thank you! It will appear on the wall once the host has approved it.
       *[other] Thank you! They will appear on the wall once the host has approved them.
    }
see-sent =
    { $count ->
        [1] See it on the wall
       *[other] See them on the wall
    }
add-more-photos = Add more photos

## Receipts

sent-thanks =
    { $count ->
        [1] Sent. Thank you!
       *[other] { $count } pictures sent. Thank you!
    }
wait-short = Pictures usually reach the wall within a few minutes.
# $minutes is a multiple of 5.
wait-minutes = Pictures usually reach the wall in about { $minutes } minutes.
wait-hours =
    { $hours ->
        [1] Pictures usually reach the wall in about an hour.
       *[other] Pictures usually reach the wall in about { $hours } hours.
    }
wait-days =
    { $days ->
        [1] Pictures usually reach the wall in about a day.
       *[other] Pictures usually reach the wall in about { $days } days.
    }
your-picture = Your picture
picture-number = Picture { $number }
# The picture's number on the wall.
number = No. { $number }
keep-receipt = Keep your receipt, to find this picture on any device
keep-receipts = Keep your receipts, to find these pictures on any device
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
pending-means = You can share its link now. It will show the picture once a moderator has approved it.
pending-means-private = It has arrived, and is waiting to go on the wall.
approved = Approved
approved-means = It is being given its place.
placed = On the wall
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
card = Your picture's link card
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
