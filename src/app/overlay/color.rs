//! A colour's swatch, and the picker that it opens.

use egui::color_picker::{Alpha, color_picker_hsva_2d};
use egui::ecolor::Hsva;
use egui::{Button, Color32, Popup, PopupCloseBehavior, TextEdit, Ui, vec2};

use crate::scene::{Literal, Parameter, Value};

const PICKER_WIDTH: f32 = 275.0;

/// Red, green, blue and alpha, in sRGB.
type Levels = [u8; 4];

pub fn show(ui: &mut Ui, parameter: &Parameter, value: &mut Value, width: f32) {
    let count = parameter.components();
    let old = levels(value, count);
    let fill = Color32::from_rgba_unmultiplied(old[0], old[1], old[2], old[3]);
    let outline = ui.visuals().widgets.noninteractive.bg_stroke;
    let swatch = ui.add(
        Button::new("")
            .fill(fill)
            .stroke(outline)
            .min_size(vec2(width, 0.0)),
    );
    let mut new = old;
    Popup::menu(&swatch)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| {
            hex_field(ui, parameter, &mut new);
            picker(ui, &mut new, count);
        });
    if new != old {
        // Three decimals tell all 256 levels apart, and read well in a saved file.
        for (component, level) in value.0.iter_mut().zip(new).take(count) {
            *component = (f64::from(level) / 0.255).round() / 1000.0;
        }
    }
}

fn levels(value: &Value, count: usize) -> Levels {
    std::array::from_fn(|index| match index < count {
        true => (value.0[index] * 255.0).round() as u8,
        false => u8::MAX,
    })
}

/// It acts as soon as the text is a whole colour.
fn hex_field(ui: &mut Ui, parameter: &Parameter, color: &mut Levels) {
    let (id, count) = (ui.scope_id().with("hex"), parameter.components());
    let had_focus = ui.memory(|memory| memory.has_focus(id));
    let typed = ui.data(|data| data.get_temp(id)).filter(|_| had_focus);
    let mut text: String = typed.unwrap_or_else(|| {
        let digits = color[..count].iter().map(|level| format!("{level:02x}"));
        format!("#{}", String::from_iter(digits))
    });
    let field = TextEdit::singleline(&mut text).id(id).code_editor();
    let mut output = field.lock_focus(false).desired_width(PICKER_WIDTH).show(ui);
    if output.response.has_focus() && !had_focus {
        // So that typing replaces it.
        let all = egui::text::CCursorRange::select_all(&output.galley);
        output.state.cursor.set_char_range(Some(all));
        output.state.store(ui.ctx(), id);
    }
    let literal = Literal(format!("#{}", text.trim().trim_start_matches('#')));
    if let (true, Ok(value)) = (output.response.changed(), parameter.parse(&literal)) {
        *color = levels(&value, count);
    }
    ui.data_mut(|data| data.insert_temp(id, text));
}

fn picker(ui: &mut Ui, color: &mut Levels, count: usize) {
    // A grey has no hue of its own, so the picker remembers where it was.
    let id = ui.scope_id().with("picked");
    let last = ui.data(|data| data.get_temp::<(Levels, Hsva)>(id));
    let mut hsva = match last {
        Some((levels, hsva)) if levels == *color => hsva,
        _ => Hsva::from_srgba_unmultiplied(*color),
    };
    let alpha = if count == 4 {
        Alpha::OnlyBlend
    } else {
        Alpha::Opaque
    };
    ui.spacing_mut().slider_width = PICKER_WIDTH;
    if color_picker_hsva_2d(ui, &mut hsva, alpha) {
        *color = hsva.to_srgba_unmultiplied();
    }
    ui.data_mut(|data| data.insert_temp(id, (*color, hsva)));
}
