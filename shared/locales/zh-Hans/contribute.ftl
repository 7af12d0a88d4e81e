### Adding pictures, and following them afterwards.

## Choosing pictures

intro = 选择一张或多张图片并裁剪。审核通过后，每张都会在墙上拥有自己的位置。
choose = 选择图片
chosen = 你选的图片
add-more = 添加更多图片
change = 更换图片
remove = 移除图片
take-photo = 拍照
or-drop = 也可以拖到这里，或直接粘贴
formats = 支持 JPEG、PNG、HEIC、WebP、GIF、SVG 等格式，最大 { $megabytes } MB
opening = 正在打开图片…
stop = 停止
stopped = 已停止。
draft-kept = 你选的图片和输入的文字都已保留，恢复上传后可以继续。

## Files that cannot be used

not-a-picture = 这个文件不是图片。请选择 JPEG、PNG、GIF、WebP、AVIF、HEIC、SVG、TIFF、BMP 或 ICO 文件。
unsupported = 不支持这种格式（{ $format }）。请另存为 PNG 或 JPEG 后重试。
cut-off = 这张图片已损坏或不完整，请重新保存或下载。
file-too-large = 文件超过了 { $megabytes } MB 的上限，请另存一份较小的。
too-many-pixels = 图片超过了 { $megapixels } 百万像素的上限，请另存一份较小的。
unreadable = 浏览器无法打开这个文件，请重新选择。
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
magnified = 放大效果

## What is published, and what leaves the device

full-picture = 大图
whole-is-published = 整张图片都会公开，别人点开时就能看到。移动或缩放后，只公开裁剪的部分。
crop-is-published = 只公开裁剪后的部分。点“填满”或“完整显示”可公开整张图片。
animation-is-cut = 这张动图太长，会在 { $seconds } 秒或 { $frames } 帧处截断，以先到者为准。
one-frame-is-kept = 这面墙不播放动图，因此只保留这一帧。
stays-here = 只有裁剪后的部分（{ $width }×{ $height } 像素）会离开你的设备。
copy-is-sent = 离开你设备的是一份 { $width }×{ $height } 像素的副本，不含位置等元数据。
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
too-long = 已有 { $length } 个字符，上限是 { $limit } 个。
you-grant = 你授予的许可协议
terms = 条款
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
sent-elsewhere = 另一个标签页已用不同的裁剪发送了这张图片。再次发送会把这个裁剪也加上。
arrived =
    { $count ->
        [1] 你的图片已送达。
       *[other] 你有 { $count } 张图片已送达。
    }
rest-is-unsent = 下面的图片还没有发送。
see-mine = 查看回执

## Receipts

your-picture = 你的图片
picture-number = 图片 { $number }
number = 第 { $number } 号
keep-receipt = 保存你的回执
keep-receipts = 保存你的回执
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
pending-means = 已收到。审核通过后，别人就能通过你分享的链接看到它。
approved = 已通过
approved-means = 正在为它安排位置。
placed = 已上墙
placed-means = 它的位置是 ({ $x }, { $y })。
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
card = 你的图片和它的邻居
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
