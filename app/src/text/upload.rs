//! Words of the cropper and of receipts.

texts! {
    TITLE = "Add a picture", "添加图片";
}
