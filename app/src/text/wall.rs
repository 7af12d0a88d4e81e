//! Words of the wall.

texts! {
    EMPTY = "This wall is waiting for its first picture", "这面墙正在等待第一张图片";
}
