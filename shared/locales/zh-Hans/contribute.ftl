### Adding pictures, and following them afterwards.

## Choosing pictures

intro = 选择一张或多张图片并裁剪。审核通过后，每张都会在墙上拥有自己的位置。
choose = 选择图片
chosen = 你选的图片
add-more = 添加更多图片
change = 更换图片
remove = 移除图片
removed-from-draft = 已移除 { $count } 张图片。
undo = 撤销
take-photo = 拍照
or-drop = 也可以拖到这里，或直接粘贴
formats = 支持 JPEG、PNG、HEIC、WebP、GIF、SVG 等格式，最大 { $megabytes } MB
opening =
    { $count ->
        [1] 正在打开图片…
       *[other] 正在打开 { $count } 张图片…
    }
stop = 停止
stopped = 已停止。
draft-kept = 你选的图片和输入的文字都已保留，恢复上传后可以继续。
sent-after-pause = 尚未发送的图片都已保留，暂停结束后会自动继续发送。
locked-out = 这面墙需要新的链接
locked-out-means = 你用过的链接已失效。请扫描新的二维码，或向主办人索要新链接。
sent-after-new-link = 尚未发送的图片保留在这台设备上，用这个浏览器打开新链接后即可继续。

## Files that cannot be used

not-a-picture = 这个文件不是图片。请选择 JPEG、PNG、GIF、WebP、AVIF、HEIC、SVG、TIFF、BMP 或 ICO 文件。
unsupported = 不支持这种格式（{ $format }）。请另存为 PNG 或 JPEG 后重试。
is-video = 这是视频，这面墙只接收图片。
cut-off = 这张图片已损坏或不完整，请重新保存或下载。
file-too-large = 文件超过了 { $megabytes } MB 的上限，请另存一份较小的。
too-many-pixels = 图片超过了 { $megapixels } 百万像素的上限，请另存一份较小的。
unreadable = 浏览器无法打开这个文件，请重新选择。
storage-unreadable = 浏览器暂时无法读取已保存的图片。图片还在，请刷新页面后重试。
not-opened-in-time = 页面关闭时，还有 { $count } 张图片没有打开。请重新选择。
not-kept = 浏览器没有保留你选的图片，请重新选择。你输入的文字还在。
too-many = 一次最多 { $limit } 张。请先发送这些，再选择其余的。
about-file = { $file }：{ $problem }

## Cropping

stage = 裁剪
stage-hint = 拖动可移动，双指或滚轮可缩放。
stage-keys = 键盘：方向键移动，+ 和 − 缩放，R 旋转，F 翻转，0 填满。
zoom = 缩放
rotate-left = 向左旋转
rotate-right = 向右旋转
flip-across = 水平翻转
flip-down = 垂直翻转
fill = 填满
fit = 完整显示
size = 大小
tiles = { $size } 格
own-shape = 保持图片原有比例
width = 宽度（格）
height = 高度（格）
true-size = 实际大小
on-the-wall = 墙上的样子
magnified = 放大效果

## What is published, and what leaves the device

full-picture = 大图
whole-is-published = 整张图片都会公开，别人点开时就能看到。移动或缩放后，只公开裁剪的部分。
crop-is-published = 只公开裁剪后的部分。点“填满”或“完整显示”可公开整张图片。
animation-is-cut = 这张动图太长，会在 { $seconds } 秒或 { $frames } 帧处截断，以先到者为准。
one-frame-is-kept = 这面墙不播放动图，因此只保留这一帧。
stays-here = 只有裁剪后的部分（{ $width }×{ $height } 像素）会离开你的设备。
copy-is-sent = 离开你设备的是一份 { $width }×{ $height } 像素的副本，只带拍摄时间，不含位置等其他元数据。
read-by-server = 你的浏览器无法读取这种文件，已由服务器代为读取。服务器只保留你在这里看到的内容。
animation-is-sent = 动图由服务器读取，因此会发送整个文件。服务器只保留你在这里看到的内容。
too-large-to-crop = 这么大的图片要由服务器裁剪，因此会发送整个文件。服务器只保留你在这里看到的内容。
cropped-by-server = 你的浏览器不允许网页读取画布，因此会发送整个文件。服务器只保留你在这里看到的内容。
file-is-sent = 你的浏览器无法读取这种文件，因此会发送整个文件。服务器只保留你在这里看到的内容。

## The form

caption = 说明
author = 作者
link = 链接
optional = 选填
optional-for-all = 选填，用于全部 { $count } 张图片
position = 第 { $number } 张，共 { $count } 张
next = 下一张
previous = 上一张
too-long = 已有 { $length } 个字符，上限是 { $limit } 个。
near-picture = 挨着这张图片
near-place = 靠近你选的位置
near-means = 你的图片会放在最近的空位。如果那一带已满，就会放在别处。
near-remove = 放在哪里都可以
you-grant = 你授予的许可协议
terms = 条款
only-with-link = 只有拿到这面墙链接的人才能看到你发送的内容。
room-for =
    { $count ->
        [0] 墙上已放不下更多图片。
       *[other] 墙上只能再放 { $count } 张图片。
    }
room-in-tiles = 墙上只剩 { $free } 个空格，而你选的图片需要 { $tiles } 个。请改小尺寸或少选几张。
you-accept = 发送即表示同意条款
send =
    { $count ->
        [1] 发送
       *[other] 发送 { $count } 张图片
    }
sending =
    { $count ->
        [1] 发送中…
       *[other] 正在发送第 { $number } 张，共 { $count } 张…
    }
not-lost = { $problem }你的裁剪和文字都还在。
will-retry = { $problem }稍后会自动继续发送。
waiting-for-limit = 这面墙限制了发送速度，{ $time } 后会自动继续发送。
retry-now = 立即重试
arrived-before-change = 有一张图片在你修改之前就已送达。再次发送会把修改后的也加上，你可以在“我的图片”中撤回先前那张。
arrived-before-removal = 你移除的一张图片此前已送达。你可以在“我的图片”中撤回它。
unsent = 还有 { $count } 张图片没有发送。
see-unsent = 继续
arrived =
    { $count ->
        [1] 你的图片已送达。
       *[other] 你有 { $count } 张图片已送达。
    }
rest-is-unsent = 下面的图片还没有发送。
see-mine = 查看回执

## The guest's page

add-photos = 添加你的照片
appear-at-once = 照片会直接上墙。
appear-after-review = 主办人通过后，照片就会上墙。
choose-photos = 选择照片
photo-limit = 一次最多 { $limit } 张
photo-count = { $count } 张照片
tap-for-caption = 点选照片可添加说明或裁剪。
tap-to-crop = 点选照片可裁剪。
remove-all = 全部移除
your-name = 你的名字
your-photo = 你的照片
photo-number = 照片 { $number }
crop-or-rotate = 裁剪或旋转
remove-photo = 移除
done = 完成
send-photos = 发送 { $count } 张照片
keep-open-while-opening = 请不要关闭此页面。还有一些照片正在打开。
keep-open = 请不要关闭此页面。如果中途离开，下次回来时会继续发送。
sent-count = 已发送 { $count } 张
thanks-at-once = 谢谢！你发送的 { $count } 张照片会直接上墙。
thanks-after-review = 谢谢！主办人通过后，这 { $count } 张照片就会上墙。
see-sent = 在墙上查看这 { $count } 张照片
add-more-photos = 继续添加照片

## Receipts

sent-thanks =
    { $count ->
        [1] 已发送，谢谢你！
       *[other] 已发送 { $count } 张图片，谢谢你！
    }
wait-short = 图片通常几分钟内就会上墙。
wait-minutes = 图片通常约 { $minutes } 分钟后上墙。
wait-hours = 图片通常约 { $hours } 小时后上墙。
wait-days = 图片通常约 { $days } 天后上墙。
your-picture = 你的图片
picture-number = 图片 { $number }
number = 第 { $number } 号
keep-receipt = 保存你的回执，在任何设备上都能找回这张图片
keep-receipts = 保存你的回执，在任何设备上都能找回这些图片
keep-why = 这个浏览器记得你发送的图片，但可能会忘记：一周不访问，Safari 就会清除记录。凭这个链接，可以在任何设备上找回。
keep-private = 请不要公开。任何拿到链接的人都能撤回你的图片。
receipt-from = 我在“{ $wall }”的回执
email-it = 发到我的邮箱
save-it = 存为文件
copy-private = 复制私密链接
receipt-link = 回执链接
receipt = 回执
bad-receipt = 这张回执没有对应的图片。请检查链接是否完整，包括 # 后面的部分。
add-another = 再添加一张
bad-receipts = 链接中有些回执没有对应的图片，请检查链接是否完整。
none-yet = 还没有从这个浏览器添加过图片
show-more = 显示更多
forget = 从列表中移除

## A picture's status

pending = 等待审核
pending-means = 现在就可以分享链接。审核通过后，别人就能通过链接看到它。
pending-means-private = 已收到，正在等待上墙。
approved = 已通过
approved-means = 正在为它安排位置。
placed = 已上墙
rejected = 未通过
rejected-means = 审核员没有通过这张图片。
removed = 已撤下
removed-means = 审核员已将它从墙上撤下。
erased = 已删除
erased-means = 图片和文字已永久删除。
reason = 原因：{ $reason }

## Sharing a picture that is on the wall

see-it = 在墙上查看
see-all = 查看全部
share = 分享
card = 你的图片的分享卡片
save-card = 保存这张卡片
now-on-the-wall =
    { $count ->
        [1] 你的图片上墙了
       *[other] 你有 { $count } 张图片上墙了
    }

## Withdrawing a picture

withdraw = 撤回
withdraw-title = 撤回这张图片？
withdraw-means = 图片、说明、作者和链接都会被删除，位置也会让出。此操作无法撤销。
withdraw-confirm = 永久撤回
