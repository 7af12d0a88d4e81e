//! What went wrong with a request.

use tilewall_shared::api::ErrorBody;

use super::{Language, Text, language};

texts! {
    UNREACHABLE = "The server cannot be reached. Check your connection.", "无法连接服务器，请检查网络。";
    UNREADABLE = "The server's answer could not be read.", "无法读取服务器的响应。";
    INVALID = "The server refused the request.", "请求的内容有误。";
    SIGN_IN = "You need to sign in.", "请先登录。";
    FORBIDDEN = "You are not allowed to do that.", "你没有权限执行此操作。";
    NOT_FOUND = "That was not found.", "没有找到。";
    CONFLICT = "That has changed in the meantime.", "状态已经改变，无法执行此操作。";
    GONE = "That picture was taken down.", "这张图片已被撤下。";
    TOO_LARGE = "That is too large for this server.", "超出了大小限制。";
    UNSUPPORTED = "That file is not a picture that can be read.", "无法识别这个图片文件。";
    TOO_OFTEN = "Too many requests. Wait a little and try again.", "操作太频繁，请稍后再试。";
    UNAVAILABLE = "The server is not available just now.", "服务器暂时不可用。";
}

/// The causes that the server names in English, in Chinese.
const CAUSES: &[(&str, &str)] = &[
    ("bad_crop", "裁剪区域无效。"),
    ("bad_invitation", "邀请链接无效或已被使用。"),
    ("bad_link", "链接必须是 http 或 https 网址。"),
    ("bad_name", "这个名称不可用。"),
    ("bad_password", "密码不符合要求。"),
    ("bad_size", "这面墙不接受这个尺寸。"),
    ("bad_text", "文字中含有不允许的字符。"),
    ("banned", "你已被禁止上传。"),
    ("blocked", "这张图片已被屏蔽，不能上传。"),
    ("busy", "服务器正忙，请稍后再试。"),
    ("cross_site", "请求来自其他网站，已被拒绝。"),
    ("damaged", "存储的图片已损坏。"),
    ("damaged_picture", "图片文件已损坏或不完整。"),
    ("decoder_unavailable", "服务器暂时无法读取这种格式，请改用 PNG 或 JPEG。"),
    ("disk_full", "服务器的磁盘已满。"),
    ("file_too_large", "文件太大。"),
    ("last_admin", "必须保留至少一名管理员。"),
    ("licence_changed", "许可协议已更改，请阅读后重新发送。"),
    ("name_taken", "这个名称已被使用。"),
    ("not_a_picture", "这个文件不是图片。"),
    ("paused", "上传已暂停。"),
    ("quarantined", "这张图片已被隔离。"),
    ("queue_full", "等待审核的图片太多，请稍后再试。"),
    ("receipt_needed", "需要这张图片的回执。"),
    ("reported_again", "这张图片有新的举报，请刷新后查看。"),
    ("text_too_long", "文字太长。"),
    ("too_complex", "图片过于复杂，无法处理。"),
    ("too_many_pixels", "图片的像素太多。"),
    ("unsupported_format", "不支持这种图片格式。"),
    ("upload_too_slow", "上传太慢，已超时。"),
    ("wall_full", "这面墙已经满了。"),
    ("wrong_password", "名称或密码不正确。"),
    ("wrong_receipt", "回执不属于这张图片。"),
];

/// The server's message has the figures, so it also follows a translation.
pub fn explain(status: u16, body: &ErrorBody) -> String {
    let summary = by_status(status).get();
    match language() {
        _ if body.message.is_empty() => summary.into(),
        Language::English => body.message.clone(),
        Language::Chinese => {
            let cause = CAUSES.iter().find(|(code, _)| *code == body.code);
            format!("{}（{}）", cause.map_or(summary, |(_, cause)| cause), body.message)
        }
    }
}

fn by_status(status: u16) -> Text {
    match status {
        0 => UNREACHABLE,
        1..=399 => UNREADABLE,
        401 => SIGN_IN,
        403 => FORBIDDEN,
        404 => NOT_FOUND,
        409 => CONFLICT,
        410 => GONE,
        413 => TOO_LARGE,
        415 => UNSUPPORTED,
        429 => TOO_OFTEN,
        500.. => UNAVAILABLE,
        _ => INVALID,
    }
}
