"""Recognizes the text that WhatsApp and other chat programs write in place of a message."""

import re

_GENERATED_TEXT = re.compile(
    r"\u200e(?!@)"  # iOS prefixes generated text with a left-to-right mark
    r"|\u200f?<[^<>\n]{1,100}>\.?$"  # "<Media omitted>", in every locale
    r"|[^:：︰\n]{1,30}+[:：︰] ?https://maps\.google\.com/\?q=\S++$"  # "location: URL", likewise
    r"|(?:null|(?:image|video|audio|sticker|GIF|Contact card) omitted"
    r"|(?:Bild|Video|Audio|Sticker|GIF) weggelassen"
    r"|.{0,220}+(?:(?<=document omitted)|(?<=Dokument weggelassen))"
    r"|Missed (?:group )?(?:voice|video) call|Waiting for this message)\.?$"
    r"|location: https?:|Messages (?:and calls|to this \w+) are "
    r"|[^\W\d]{3,15}+ ?: *\n.*\n[^\W\d]{3,15} ?: .* \(\d+ "  # a poll and its first option
    r"|POLL: *\n"
    r"|(?s:.*)\u200e\d"  # Android marks a count in generated text
    r"|.{1,120}\.(?:(?<= updated the message timer.)|(?<=(?: on|off) disappearing messages.))"
    r"|(?:Incoming|Outgoing|Missed) (?:\w++ )?call(?: \(.*\))?$|\(This message was deleted\)$"
    r"|.{0,200}\((?<= .)(?:Media omitted.*|File Attached)\)$|(?:\*\* )?Unable to decrypt"
)
# Android does not mark these. A line for each language: deletions, live location, missed calls.
_PHRASES = """\
This message was deleted|You deleted this message|live location shared
Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Live-Standort wird geteilt
Verpasster Sprachanruf|Verpasster Videoanruf|Warte auf diese Nachricht
Se eliminó este mensaje|Eliminaste este mensaje|Este mensaje fue eliminado
ubicación en tiempo real compartida|Llamada perdida|Llamada de voz perdida|Videollamada perdida
Esperando este mensaje|Esperando el mensaje
Mensagem apagada|Esta mensagem foi apagada|Essa mensagem foi apagada|Esta mensagem foi eliminada
Você apagou esta mensagem|Você apagou essa mensagem|Eliminou esta mensagem|Apagou esta mensagem
localização em tempo real compartilhada|Está a partilhar a sua localização|Aguardando mensagem
Chamada de voz perdida|Chamada de vídeo perdida|Ligação de voz perdida|Ligação de vídeo perdida
Ce message a été supprimé|Vous avez supprimé ce message|Localisation en direct partagée
Appel vocal manqué|Appel vidéo manqué|En attente de ce message
Questo messaggio è stato eliminato|Hai eliminato questo messaggio
posizione in tempo reale condivisa|Chiamata vocale persa|Videochiamata persa
Dit bericht is verwijderd|Je hebt dit bericht verwijderd|U hebt dit bericht verwijderd
live locatie gedeeld|Gemiste spraakoproep|Gemiste video-oproep
Данное сообщение удалено|Вы удалили данное сообщение|Это сообщение удалено|Геоданные отправлены
Вы удалили это сообщение|Пропущенный аудиозвонок|Пропущенный видеозвонок
Це повідомлення було видалено|Ви видалили це повідомлення|геодані надіслано
Ta wiadomość została usunięta|Usunąłeś(aś) tę wiadomość|udostępniona transmisja lokalizacji
Bu mesaj silindi|Bu mesajı sildiniz|canlı konum paylaşıldı|Cevapsız sesli arama
Pesan ini dihapus|Pesan ini telah dihapus|Anda menghapus pesan ini|Lokasi terkini dibagikan
Detta meddelandet raderades|Du raderade detta meddelande|liveposition delad
تم حذف هذه الرسالة|لقد حذفت هذه الرسالة|यह मैसेज डिलीट कर दिया गया है|आपने यह मैसेज डिलीट कर दिया है
このメッセージは削除されました|这条消息已删除|你已删除这条消息|此訊息已刪除|你已刪除此訊息"""
_PHRASE_KEYS = frozenset(re.split(r"[|\n]", _PHRASES.casefold()))


def is_placeholder(message: str) -> bool:
    return message.strip("\u200f.。").casefold() in _PHRASE_KEYS or bool(
        _GENERATED_TEXT.match(message)
    )
